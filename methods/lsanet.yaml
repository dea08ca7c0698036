name: LSANet
year: 2019
family: pointwise MLP
paper: 'LSANet: Feature learning on point sets by local spatial aware layer'
reference: LinZhuoChen/LSANet
core: >-
  Sigmoid weights computed from each neighbour's offset and the region's mean spatial code gate
  every layer of the local MLP, alongside a coordinate-only feature branch.
tasks: [classification, segmentation, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.3'
    status: unchecked
    row: 15
    family: pointwise MLP
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '89.2'
    status: unchecked
    row: 15
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '86.8'
    status: matches
    row: 7
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '62.2'
    status: matches
    row: 7
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
