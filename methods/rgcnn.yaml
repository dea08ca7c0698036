name: RGCNN
year: 2018
family: graph
paper: 'RGCNN: Regularized graph CNN for point cloud segmentation'
reference: tegusi/RGCNN
core: >-
  Chebyshev filters act on a complete Gaussian-weighted graph rebuilt from each layer's features,
  and the loss adds a Laplacian smoothness term.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: params_m
    value: '2.24'
    status: matches
    row: 47
    family: graph
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the accuracies use normals as input (same
      source)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '90.5'
    status: matches
    row: 47
    family: graph
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the accuracies use normals as input (same
      source)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '87.3'
    status: matches
    row: 47
    family: graph
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the accuracies use normals as input (same
      source)
