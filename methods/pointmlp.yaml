name: PointMLP
year: 2022
family: pointwise MLP
paper: >-
  Rethinking network design and local geometry in point cloud: A simple residual MLP framework
reference: ma-xu/pointMLP-pytorch
core: >-
  Grouped features are centred, scaled and given a learned affine map, then pass through residual
  MLP blocks before and after the maximum.
tasks: [classification]
runs:
  classification:
    code: pcbench.methods.pointwise.pointmlp:PointMLP
    fidelity: parity
    lr: 0.002
    authors:
      optimizer: sgd
      lr: 0.1
      weight_decay: 0.0002
      batch_size: 32
      final_lr: 0.05
      label_smoothing: 0.2
      clip_norm: 1
      augment: {scale: [0.667, 1.5], per_axis: true, shift: 0.2}
    departures:
      - Sampling does not skip points near the origin, as the published CUDA kernel does.
      - Each residual block starts as the identity, which short training needs.
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '94.5'
    status: caveat
    row: 23
    family: pointwise MLP
    note: >-
      recalled as the figure with voting; ma-xu/pointMLP-pytorch gives 94.1 without voting after a
      bug fix
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '91.4'
    status: caveat
    row: 23
    family: pointwise MLP
    note: ma-xu/pointMLP-pytorch gives 91.5 without voting after a bug fix
