name: IPOD
year: 2018
family: 'proposal: segmentation'
paper: 'IPOD: Intensive point-based object detector for point cloud'
core: >-
  Image segmentation selects foreground points, each seeds proposals, and PointNet++ features inside
  a proposal predict its box.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '73.04'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
