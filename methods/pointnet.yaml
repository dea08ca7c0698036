name: PointNet
year: 2017
family: pointwise MLP
paper: 'PointNet: Deep learning on point sets for 3D classification and segmentation'
reference: charlesq34/pointnet
core: >-
  A shared per-point MLP and a global maximum give an order-free descriptor, with T-Nets aligning
  the input and the features under an orthogonality penalty.
tasks: [classification, segmentation, part-segmentation]
runs:
  classification:
    code: pcbench.methods.pointwise.pointnet:PointNet
    fidelity: parity
    lr: 0.002
    authors:
      optimizer: adam
      lr: 0.001
      weight_decay: 0.0001
      batch_size: 24
      schedule: step
      steps: 10
      final_lr: 0.04
      augment: {scale: [0.8, 1.25], shift: 0.1, dropout: 0.875}
    departures:
      - The layers and the authors' recipe are those of the PyTorch port
        yanx27/Pointnet_Pointnet2_pytorch. It has one layer before the feature T-Net and two after,
        where the paper has two and three.
      - The T-Nets start at the identity, as in the paper, and dropout follows the head's second
        batch norm.
  segmentation:
    code: pcbench.methods.pointwise.pointnet:PointNetSegmenter
    fidelity: parity
    inputs: [colour, intensity, position]
    lr: 0.01
    authors:
      optimizer: adam
      lr: 0.001
      weight_decay: 0.0001
      batch_size: 16
      schedule: step
      steps: 3
      final_lr: 0.49
      balance: 0.333
      augment: {rotate: 180}
    departures:
      - The layers and the authors' recipe are those of the PyTorch port
        yanx27/Pointnet_Pointnet2_pytorch.
      - The T-Nets start at the identity, as in the paper, and learn at a twentieth of the rate.
      - The head's weights on the block's code start at zero, which short training needs.
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: params_m
    value: '3.47'
    status: matches
    row: 11
    family: pointwise MLP
    note: 3.48 in the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '89.2'
    status: matches
    row: 11
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '86.2'
    printed: '86'
    status: corrected
    row: 11
    family: pointwise MLP
    note: 86.2 in the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '78.62'
    status: matches
    row: 2
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '66.2'
    status: unchecked
    row: 2
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '47.71'
    status: matches
    row: 2
    family: pointwise MLP
    note: >-
      the paper as quoted in HuguesTHOMAS/KPConv issue 92; 47.6 in the Guo et al. tables
      (QingyongHu/SoTA-Point-Cloud)
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '14.6'
    status: matches
    row: 1
    family: 'point: MLP'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-text
    task: classification
    dataset: modelnet40
    metric: missing_points_tolerated_pct
    value: '80'
    status: unchecked
    note: share of points removed before accuracy falls
