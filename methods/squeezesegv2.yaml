name: SqueezeSegV2
year: 2019
family: spherical projection
paper: >-
  SqueezeSegV2: Improved model structure and unsupervised domain adaptation for road-object
  segmentation from a LiDAR point cloud
reference: xuanyuzhou98/SqueezeSegV2
core: >-
  SqueezeSeg gains a context aggregation gate (large max pool, bottleneck, sigmoid) against missing
  returns, plus batch norm, a validity mask and focal loss, with optional synthetic-to-real
  adaptation.
tasks: [segmentation]
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '39.7'
    status: matches
    row: 8
    family: 'projection: spherical'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
