name: PointPillars
year: 2019
family: 'single shot: discretisation'
paper: 'PointPillars: Fast encoders for object detection from point clouds'
reference: nutonomy/second.pytorch
core: >-
  A one-layer PointNet encodes vertical columns of offset-decorated points, which are scattered to a
  pseudo-image for a 2D backbone and anchor head.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '77.28'
    status: port
    note: open-mmlab/OpenPCDet README, R11 stated
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '74.31'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
