name: RS-CNN
year: 2019
family: point convolution
paper: Relation-shape convolutional neural network for point cloud analysis
reference: Yochengliu/Relation-Shape-CNN
core: >-
  An MLP maps a ten-number geometric relation (distance, offset, both positions) to channel weights
  that multiply the neighbour's feature before the maximum and a channel-raising layer.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '93.6'
    status: caveat
    row: 35
    family: convolution
    note: >-
      the value is on the Princeton ModelNet leaderboard, but the released single-scale model scores
      92.38, or 92.71 with voting (Yochengliu/Relation-Shape-CNN)
