name: (AF)2-S3Net
year: 2021
family: point convolution
paper: >-
  (AF)2-S3Net: Attentive feature fusion with adaptive feature selection for sparse semantic
  segmentation network
core: >-
  A sparse U-Net opens with attention-weighted fusion of a point branch and two voxel branches of
  different kernel size, and its decoder reweights those branches by squeeze and excitation.
tasks: [segmentation]
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '70.8'
    status: unchecked
    row: 16
    family: 'discretisation: dense + point: continuous convolution'
    note: >-
      recalled as the leaderboard entry, with 69.7 in the paper; the network is sparse although the
      table says dense
