name: KCNet
year: 2018
family: graph
paper: Mining point cloud local structures by kernel correlation and graph pooling
reference: merlresearch/KCNet
core: >-
  Gaussian correlation between each neighbourhood and small learnable point sets adds local shape
  features to a PointNet, which also max-pools over the neighbour graph.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: params_m
    value: '0.9'
    status: matches
    row: 42
    family: graph
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); printed as Kernel Convolution Network,
      the operator is kernel correlation
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91'
    status: matches
    row: 42
    family: graph
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); printed as Kernel Convolution Network,
      the operator is kernel correlation
