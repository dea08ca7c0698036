name: Cylinder3D
year: 2020
family: cylindrical projection
paper: Cylindrical and asymmetrical 3D convolution networks for LiDAR segmentation
reference: xinge008/Cylinder3D
core: >-
  Point features are pooled into radius, azimuth and height voxels and pass through a sparse U-Net
  of asymmetric residual blocks with a per-axis context gate.
tasks: [segmentation]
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
