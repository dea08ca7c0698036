name: SEGCloud
year: 2017
family: volumetric
paper: 'SEGCloud: Semantic segmentation of 3D point clouds'
core: >-
  Coarse scores from a fully convolutional voxel network are interpolated trilinearly to the points
  and refined by a fully connected CRF trained with it.
tasks: [segmentation]
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantic3d
    split: test
    metric: miou
    value: '61.3'
    status: matches
    row: 3
    family: 'discretisation: dense'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
