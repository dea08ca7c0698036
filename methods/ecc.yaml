name: Edge-Conditioned Convolution (ECC)
year: 2017
family: graph
paper: Dynamic edge-conditioned filters in convolutional neural networks on graphs
reference: mys007/ecc
core: >-
  A filter-generating network turns each edge's attributes into a full weight matrix, and the
  transformed neighbours are averaged, with voxel-grid coarsening between levels.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '87.4'
    status: matches
    row: 41
    family: graph
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); shifted row, its mAcc cell is missing
      from the scanned text (83.2 in the same source)
