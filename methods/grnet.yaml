name: GRNet
year: 2020
family: learned completion
paper: 'GRNet: Gridding residual network for dense point cloud completion'
reference: hzxie/GRNet
core: >-
  Differentiable gridding and its reverse wrap a 3D U-Net, and features sampled at cell corners give
  offsets that densify the coarse cloud, with an L1 loss between grids.
tasks: [completion]
published:
  - source: authors
    task: completion
    dataset: pcn
    metric: cd_l1
    value: '8.83'
    status: second-hand
    note: >-
      the SnowflakeNet paper's comparison as quoted in a third-party summary; the authors' README
      has no completion figure
  - source: authors
    task: completion
    dataset: shapenet55
    metric: cd_l2
    value: '1.97'
    status: second-hand
    note: >-
      the PoinTr paper's retraining as quoted in third-party summaries, mean of three difficulties
