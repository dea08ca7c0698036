name: DPAM
year: 2019
family: graph
paper: Dynamic points agglomeration for hierarchical point sets learning
reference: yuyi1005/DPAM (a port)
core: >-
  A graph network predicts a softmax assignment matrix, and one multiplication by it does the
  sampling, grouping and pooling.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.9'
    status: matches
    row: 49
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '89.9'
    status: matches
    row: 49
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '87.6'
    status: matches
    row: 25
    family: graph
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the scanned text shifts it into the
      hierarchical group, which the survey's summary contradicts
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '64.5'
    status: matches
    row: 25
    family: graph
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the scanned text shifts it into the
      hierarchical group, which the survey's summary contradicts
