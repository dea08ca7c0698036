name: PCN
year: 2018
family: learned completion
paper: 'PCN: Point completion network'
reference: wentaoyuan/pcn
core: >-
  Two stacked PointNets encode the partial cloud, a fully connected layer emits a coarse shape, and
  a small 2D grid is folded around each coarse point.
tasks: [completion]
published:
  - source: authors
    task: completion
    dataset: pcn
    metric: cd_l1
    value: '9.64'
    status: second-hand
    note: >-
      the SnowflakeNet paper's comparison as quoted in a third-party summary; the authors' README
      has no completion figure
  - source: authors
    task: completion
    dataset: pcn
    metric: cd_l1
    value: '10.4897'
    status: port
    note: qinglew/PCN-PyTorch README, seen categories
  - source: authors
    task: completion
    dataset: shapenet55
    metric: cd_l2
    value: '2.66'
    status: second-hand
    note: >-
      the PoinTr paper's retraining as quoted in third-party summaries, mean of three difficulties
