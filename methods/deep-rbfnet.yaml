name: Deep RBFNet
year: 2018
family: other point networks
paper: 'Deep RBFNet: Point cloud feature learning using radial basis functions'
core: >-
  Each point is described by its responses to Gaussian kernels with learned centres and widths
  before the MLP and global maximum.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: params_m
    value: '3.2'
    status: matches
    row: 57
    family: other
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the accuracies use normals, 90.2 OA and
      87.8 mAcc without (same source)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.1'
    status: matches
    row: 57
    family: other
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the accuracies use normals, 90.2 OA and
      87.8 mAcc without (same source)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '88.8'
    status: matches
    row: 57
    family: other
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the accuracies use normals, 90.2 OA and
      87.8 mAcc without (same source)
  - source: hazer-text
    task: classification
    metric: speedup_vs_pointnet2
    value: '44'
    status: unchecked
