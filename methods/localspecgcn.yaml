name: LocalSpecGCN
year: 2018
family: graph
paper: Local spectral graph convolution for point set feature learning
reference: fate3439/LocalSpecGCN
core: >-
  Each local group is filtered in the eigenbasis of its own graph Laplacian and reduced by recursive
  pooling over clusters ordered by the Fiedler vector.
tasks: [classification, segmentation, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.1'
    status: matches
    row: 46
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); uses normals as input (same source)
