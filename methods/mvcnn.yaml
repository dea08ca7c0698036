name: MVCNN
year: 2015
family: multi-view
paper: Multi-view convolutional neural networks for 3D shape recognition
reference: suhangpro/mvcnn
core: >-
  One shared 2D CNN runs on several renderings of the shape, and an element-wise maximum across
  views merges them before the classifier.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '90.1'
    status: suspected
    row: 1
    family: multi-view
    note: >-
      a per-class mean printed under OA (recalled from the paper); the Princeton ModelNet
      leaderboard has the value but does not separate the two measures
