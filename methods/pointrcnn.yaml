name: PointRCNN
year: 2019
family: 'proposal: segmentation'
paper: 'PointRCNN: 3D object proposal generation and detection from point cloud'
reference: sshaoshuai/PointRCNN
core: >-
  Every foreground point found by PointNet++ proposes a box through bin-based regression, and a
  second stage refines it in the proposal's own coordinates.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '78.85'
    status: own
    note: sshaoshuai/PointRCNN README; R11 inferred from the date, before KITTI changed to R40
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '75.64'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
