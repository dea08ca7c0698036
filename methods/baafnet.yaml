name: BAAF-Net
year: 2021
family: pointwise MLP
paper: >-
  Semantic segmentation for real point cloud scenes via bilateral augmentation and adaptive fusion
reference: ShiQiu0419/BAAF-Net
core: >-
  Neighbour positions and features shift each other by learned offsets before mixed max and
  weighted-mean pooling, and decoders from every resolution are fused with per-point weights.
tasks: [segmentation]
published:
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '88.9'
    status: matches
    row: 15
    family: pointwise MLP
    note: ShiQiu0419/BAAF-Net
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '83.1'
    status: matches
    row: 15
    family: pointwise MLP
    note: ShiQiu0419/BAAF-Net
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '72.2'
    status: matches
    row: 15
    family: pointwise MLP
    note: ShiQiu0419/BAAF-Net
