name: PointSIFT
year: 2018
family: pointwise MLP
paper: 'PointSIFT: A SIFT-like network module for 3D point cloud semantic segmentation'
reference: MVIG-SJTU/pointSIFT
core: >-
  Each point takes its nearest neighbour in each of eight octants and collapses that 2x2x2 cube by
  three convolutions along x, y and z, in stacked units placed between PointNet++ stages.
tasks: [segmentation]
published:
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '88.72'
    status: matches
    row: 4
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '70.23'
    status: matches
    row: 4
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
