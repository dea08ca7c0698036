name: MMF
year: 2019
family: 'proposal: multi-view'
paper: Multi-task multi-sensor fusion for 3D object detection
core: >-
  Point-wise and region-wise camera and LiDAR fusion is trained together with ground estimation and
  depth completion, whose dense pseudo-points add correspondences.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '77.43'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
