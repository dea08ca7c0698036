name: 3DContextNet
year: 2018
family: hierarchical data structure
paper: >-
  3DContextNet: K-d tree guided hierarchical learning of point clouds using local and global
  contextual cues
core: >-
  Regions of a kd-tree gate their points' features by a sigmoid of the pooled region and exchange
  non-local attention before being pooled up the tree.
tasks: [classification, segmentation, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.1'
    status: matches
    row: 52
    family: hierarchical data structure
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); uses normals, 90.2 without (same source)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '84.9'
    status: matches
    row: 26
    family: hierarchical data structure
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '55.6'
    status: matches
    row: 26
    family: hierarchical data structure
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
