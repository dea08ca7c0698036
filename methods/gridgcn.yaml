name: Grid-GCN
year: 2020
family: graph
paper: Grid-GCN for fast and scalable point cloud learning
reference: Xharlie/Grid-GCN
core: >-
  Centres are voxels chosen to maximise coverage and neighbours come from adjacent voxels, then edge
  attention using coverage weights and pooled grid context aggregates them.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '93.1'
    status: unchecked
    row: 50
    family: hierarchical data structure
    note: the survey's text places it among the graph methods
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '91.3'
    status: unchecked
    row: 50
    family: hierarchical data structure
    note: the survey's text places it among the graph methods
  - source: hazer-text
    task: segmentation
    dataset: scannet
    metric: speedup_at_81920_points
    value: '50'
    status: unchecked
    note: the baseline is not named
  - source: hazer-text
    task: classification
    metric: speedup_vs_pointnet2
    value: '11'
    status: unchecked
