name: LP-3DCNN
year: 2019
family: point convolution
paper: 'LP-3DCNN: Unveiling local phase in 3D convolutional neural networks'
core: >-
  On a voxel grid, a fixed local Fourier transform at 13 low frequencies and a ReLU sit between two
  learned 1x1x1 convolutions in place of a learned 3D kernel.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '92.1'
    status: suspected
    row: 32
    family: convolution
    note: >-
      an overall accuracy; the Princeton ModelNet leaderboard has the value but does not separate
      the two measures
  - source: hazer-text
    task: classification
    dataset: modelnet40
    metric: params_pct_of_best_rival
    value: '11'
    status: unchecked
