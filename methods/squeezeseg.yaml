name: SqueezeSeg
year: 2018
family: spherical projection
paper: >-
  SqueezeSeg: Convolutional neural nets with recurrent CRF for real-time road-object segmentation
  from 3D LiDAR point cloud
reference: BichenWuUCB/SqueezeSeg
core: >-
  A fire-module encoder and decoder labels the spherical range image of a scan, and a CRF unrolled
  as recurrent layers refines it.
tasks: [segmentation]
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '29.5'
    status: matches
    row: 5
    family: 'projection: spherical'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
