name: ImVoteNet
year: 2020
family: 'proposal: other'
paper: 'ImVoteNet: Boosting 3D object detection in point clouds with image votes'
reference: facebookresearch/imvotenet
core: >-
  Geometric, semantic and texture cues from 2D detections are lifted onto VoteNet's seeds and
  trained with separate point, image and joint towers.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: sunrgbd
    metric: map_iou25
    value: '63'
    status: own
    note: facebookresearch/imvotenet README, approximate
