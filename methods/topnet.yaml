name: TopNet
year: 2019
family: learned completion
paper: 'TopNet: Structural point cloud decoder'
reference: lynetcha/completion3d
core: >-
  The decoder is a rooted tree in which MLPs expand each node's feature, joined with the global
  code, into children until the leaves are points.
tasks: [completion]
published:
  - source: authors
    task: completion
    dataset: shapenet55
    metric: cd_l2
    value: '2.91'
    status: second-hand
    note: >-
      the PoinTr paper's retraining as quoted in third-party summaries, mean of three difficulties
