name: RangeNet++
year: 2019
family: spherical projection
paper: 'RangeNet++: Fast and accurate LiDAR semantic segmentation'
reference: PRBonn/lidar-bonnetal
core: >-
  A Darknet encoder and decoder that strides only in width labels the range image, and a range-based
  nearest-neighbour vote then labels every original point.
tasks: [segmentation]
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '52.2'
    status: matches
    row: 11
    family: 'projection: spherical'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
