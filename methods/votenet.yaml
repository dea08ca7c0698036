name: VoteNet
year: 2019
family: 'proposal: other'
paper: Deep Hough voting for 3D object detection in point clouds
reference: facebookresearch/votenet
core: >-
  Seed points regress votes towards object centres, and clusters of votes are pooled into box
  proposals.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: sunrgbd
    metric: map_iou25
    value: '57'
    status: own
    note: facebookresearch/votenet README, approximate
  - source: authors
    task: detection
    dataset: scannet
    metric: map_iou25
    value: '58'
    status: own
    note: facebookresearch/votenet README, approximate
