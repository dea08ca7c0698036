name: PointMLP-elite
year: 2022
family: pointwise MLP
paper: >-
  Rethinking network design and local geometry in point cloud: A simple residual MLP framework
reference: ma-xu/pointMLP-pytorch
core: PointMLP at half the embedding width, with fewer residual blocks and a bottleneck in each.
tasks: [classification]
runs:
  classification:
    code: pcbench.methods.pointwise.pointmlp:PointMLP
    fidelity: parity
    args: {widths: [32, 64, 128, 256, 256], blocks: [1, 1, 2, 1], expansion: 0.25}
    lr: 0.004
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
