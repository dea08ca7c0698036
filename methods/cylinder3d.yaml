name: Cylinder3D
year: 2020
family: cylindrical projection
paper: Cylindrical and asymmetrical 3D convolution networks for LiDAR segmentation
reference: xinge008/Cylinder3D
core: >-
  Point features are pooled into radius, azimuth and height voxels and pass through a sparse U-Net
  of asymmetric residual blocks with a per-axis context gate.
tasks: [segmentation]
runs:
  segmentation:
    code: pcbench.methods.projection.cylinder3d:Cylinder3D
    fidelity: paper
    version: 2
    lr: 0.002
    authors:
      optimizer: adam
      lr: 0.001
      batch_size: 2
      final_lr: 1
      lovasz: 1
      augment: {rotate: 180, mirror: true}
    departures:
      - The loss is over points, where the published one is over voxels with their majority labels.
      - As in the published code, the paper's point-wise refinement is left out.
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '68.9'
    printed: 68.0 / 00.9
    status: corrected
    row: 14
    family: 'projection: cylindrical + point: discrete convolution'
    note: >-
      one row was read as two garbled ones (Culindar2D, CymueioD); the leaderboard picture in
      xinge008/Cylinder3D shows 0.689; issue 139 there cites 67.8 from the benchmark site
