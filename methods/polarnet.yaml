name: PolarNet
year: 2020
family: cylindrical projection
paper: >-
  PolarNet: An improved grid representation for online LiDAR point clouds semantic segmentation
reference: edwardzhou130/PolarSeg
core: >-
  Points are pooled into a polar bird's-eye grid by a small PointNet and processed by 2D
  convolutions that wrap around in azimuth, predicting a label per height bin.
tasks: [segmentation]
runs:
  segmentation:
    code: pcbench.methods.projection.polarnet:PolarNet
    fidelity: paper
    lr: 0.003
    authors:
      optimizer: adam
      lr: 0.001
      batch_size: 2
      final_lr: 1
      lovasz: 1
      augment: {rotate: 180, mirror: true}
    departures:
      - The loss is over points, where the published one is over voxels with their majority labels.
      - All of a cell's points are pooled, not a random 256.
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '57.2'
    status: matches
    row: 13
    family: 'projection: cylindrical'
    note: edwardzhou130/PolarSeg; the paper itself is recalled as 54.3
