name: PointWeb
year: 2019
family: pointwise MLP
paper: 'PointWeb: Enhancing local neighborhood features for point cloud processing'
reference: hszhao/PointWeb
core: >-
  Inside each group every point's feature is adjusted by a learned weighting of its differences to
  all the other members before pooling.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.3'
    status: matches
    row: 16
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '89.4'
    status: matches
    row: 16
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '87.31'
    status: matches
    row: 8
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '76.19'
    status: unchecked
    row: 8
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '66.73'
    status: matches
    row: 8
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
