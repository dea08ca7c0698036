name: ContFuse
year: 2018
family: 'proposal: multi-view'
paper: Deep continuous fusion for multi-sensor 3D object detection
core: >-
  At several scales each bird's-eye cell sums an MLP of the image features and 3D offsets of its
  nearest LiDAR points.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '68.78'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
