name: PointNet (vanilla)
year: 2017
family: pointwise MLP
paper: 'PointNet: Deep learning on point sets for 3D classification and segmentation'
reference: charlesq34/pointnet
core: A shared per-point MLP and a global maximum, with no T-Nets.
tasks: [classification]
runs:
  classification:
    code: pcbench.methods.pointwise.pointnet:VanillaPointNet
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
      - The layers are those of vinits5/learning3d, with the paper's dropout of 0.3; the authors'
        recipe is that of `pointnet`.
