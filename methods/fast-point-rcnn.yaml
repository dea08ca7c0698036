name: Fast Point R-CNN
year: 2019
family: 'proposal: other'
paper: Fast point R-CNN
core: >-
  A voxel network proposes boxes, and a light PointNet refines each from raw coordinates fused by
  attention with the convolutional features.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '74.59'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
