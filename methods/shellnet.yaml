name: ShellNet
year: 2019
family: pointwise MLP
paper: >-
  ShellNet: Efficient point cloud convolutional neural networks using concentric shells statistics
reference: hkust-vgd/shellnet
core: >-
  Neighbours sorted by distance are split into concentric shells of equal count, max-pooled per
  shell and combined by a 1D convolution from the inner shell outwards.
tasks: [classification, segmentation, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '93.1'
    status: unchecked
    row: 19
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '66.8'
    status: matches
    row: 9
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
