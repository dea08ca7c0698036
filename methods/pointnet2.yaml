name: PointNet++
year: 2017
family: pointwise MLP
paper: 'PointNet++: Deep hierarchical feature learning on point sets in a metric space'
reference: charlesq34/pointnet2
core: >-
  Stacked set abstractions (farthest point sampling, ball query, local PointNet) build a hierarchy,
  and inverse-distance interpolation with skip links carries features back to the points.
tasks: [classification, segmentation]
runs:
  classification:
    code: pcbench.methods.pointwise.pointnet2:PointNet2
    fidelity: parity
    lr: 0.006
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
        yanx27/Pointnet_Pointnet2_pytorch.
      - Sampling starts at point 0, not at a random one.
      - Below 1,024 points the balls widen and hold fewer points, so that they are not left empty.
  segmentation:
    code: pcbench.methods.pointwise.pointnet2:PointNet2Segmenter
    fidelity: parity
    inputs: [colour, intensity, position]
    lr: 0.02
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
      - Radii scale with the block's width. Below 4,096 points the balls widen and hold fewer
        points.
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: params_m
    value: '1.74'
    status: caveat
    row: 12
    family: pointwise MLP
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud) pair 90.7 with 1.48; 1.74 is about the
      size of the multi-scale model
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '90.7'
    status: matches
    row: 12
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '81.03'
    status: matches
    row: 3
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '67.05'
    status: unchecked
    row: 3
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '54.49'
    status: matches
    row: 3
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '20.1'
    status: matches
    row: 2
    family: 'point: MLP'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
