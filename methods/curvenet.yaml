name: CurveNet
year: 2021
family: point convolution
paper: 'Walk in the cloud: Learning curves for point clouds shape analysis'
reference: tiangexiang/CurveNet
core: >-
  A learned policy walks the neighbour graph with hard differentiable choices to form curves, whose
  pooled features are attended back into every point.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '94.2'
    status: matches
    row: 40
    family: convolution
    note: >-
      tiangexiang/CurveNet, as the higher of 93.8/94.2 (the voting figure); five runs average 93.65
