name: LDGCNN
year: 2019
family: graph
paper: 'Linked dynamic graph CNN: Learning on point cloud via linking hierarchical features'
reference: KuangenZhang/ldgcnn
core: >-
  Each EdgeConv reads the coordinates and all earlier layers' features concatenated, with no
  transform net and a classifier retrained on the frozen extractor.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.9'
    status: matches
    row: 44
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '90.3'
    status: matches
    row: 44
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
