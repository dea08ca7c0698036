name: PointNet++ (MSG)
year: 2017
family: pointwise MLP
paper: 'PointNet++: Deep hierarchical feature learning on point sets in a metric space'
reference: charlesq34/pointnet2
core: >-
  PointNet++ whose set abstractions pool balls of several radii around each centre and join the
  results.
tasks: [classification, segmentation]
runs:
  classification:
    code: pcbench.methods.pointwise.pointnet2:PointNet2
    fidelity: parity
    args: {multi_scale: true, dropout: [0.4, 0.5]}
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
    args: {multi_scale: true}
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
