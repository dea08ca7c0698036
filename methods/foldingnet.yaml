name: FoldingNet
year: 2018
family: point-set autoencoder
paper: 'FoldingNet: Point cloud auto-encoder via deep grid deformation'
reference: merlresearch/FoldingNet
core: >-
  The code is attached to every node of a fixed 2D grid, and two successive shared MLPs fold that
  grid into the shape.
tasks: [compression]
published:
  - source: camuffo-text
    task: compression
    dataset: modelnet40
    metric: cd
    value: '0.03'
    status: unchecked
    note: >-
      approximate, trained on ShapeNet; recalled as unsquared distances (larger of the two
      directions), so not comparable with the latent-ae figure
  - source: authors
    task: completion
    dataset: pcn
    metric: cd_l1
    value: '14.31'
    status: second-hand
    note: >-
      the SnowflakeNet paper's comparison as quoted in a third-party summary; the authors' README
      has no completion figure
  - source: authors
    task: completion
    dataset: shapenet55
    metric: cd_l2
    value: '3.12'
    status: second-hand
    note: >-
      the PoinTr paper's retraining as quoted in third-party summaries, mean of three difficulties
