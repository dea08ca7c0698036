name: PointPainting
year: 2020
family: 'proposal: segmentation'
paper: 'PointPainting: Sequential fusion for 3D object detection'
reference: Song-Jingyu/PointPainting (a port)
core: >-
  Each LiDAR point is projected into an image segmentation and carries that pixel's class scores
  into an otherwise unchanged LiDAR detector.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '71.70'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
