name: AVOD
year: 2018
family: 'proposal: multi-view'
paper: Joint 3D proposal generation and object detection from view aggregation
reference: kujason/avod
core: >-
  Equal-sized crops of full-resolution bird's-eye and camera features are fused per 3D anchor
  already in the proposal stage, and again in the second stage.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap11_3d/car/moderate
    value: '65.78'
    status: own
    note: kujason/avod README; R11 inferred from the date, before KITTI changed to R40
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap11_3d/car/moderate
    value: '71.88'
    status: own
    note: >-
      kujason/avod README, the feature-pyramid variant; R11 inferred from the date, before KITTI
      changed to R40
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '66.47'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
