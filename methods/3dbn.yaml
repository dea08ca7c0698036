name: 3D Backbone Network (3DBN)
year: 2019
family: 'single shot: discretisation'
paper: 3D backbone network for 3D object detection
reference: Benzlxs/tDBN
core: >-
  A deep pyramid of sparse 3D convolutions keeps the height axis through several scales, which are
  compressed and fused for the detection head.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '77.89'
    status: own
    note: Benzlxs/tDBN README; R11 inferred from the date, before KITTI changed to R40
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap11_3d/car/moderate
    value: '74.64'
    status: own
    note: Benzlxs/tDBN README; R11 inferred from the date, before KITTI changed to R40
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '73.53'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
