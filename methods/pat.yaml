name: Point Attention Transformers (PATs)
year: 2019
family: pointwise MLP
paper: Modeling point clouds with self-attention and Gumbel subset sampling
core: >-
  An absolute and relative position embedding feeds grouped self-attention with channel shuffle, and
  Gumbel-softmax subset sampling replaces farthest point sampling.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.7'
    status: matches
    row: 14
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '64.3'
    printed: 64.3 as OA
    status: corrected
    row: 6
    family: pointwise MLP
    note: 64.3 is the 6-fold mIoU in the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
