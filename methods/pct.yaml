name: Point Cloud Transformer (PCT)
year: 2021
family: transformer
paper: 'PCT: Point cloud transformer'
reference: MenghaoGuo/PCT
core: >-
  After a sampled neighbour embedding, global offset-attention layers compute input + LBR(input -
  attention output), where LBR is linear, batch norm and ReLU, with softmax then L1 normalisation of
  the attention.
tasks: [classification, segmentation, part-segmentation]
runs:
  classification:
    code: pcbench.methods.pointwise.pct:PCT
    fidelity: parity
    lr: 0.002
    authors:
      optimizer: sgd
      lr: 0.01
      weight_decay: 0.0005
      batch_size: 32
      final_lr: 0.01
      label_smoothing: 0.2
      augment: {scale: [0.667, 1.5], per_axis: true, shift: 0.2, dropout: 0.875}
    departures:
      - The layers and the authors' recipe are those of the PyTorch port
        Strawberry-Eat-Mango/PCT_Pytorch, in which query and key share their weights and there is no
        position embedding.
      - Farthest point sampling may pick points near the origin, which the port's CUDA kernel skips.
      - Below 1,024 points there are fewer centres, and each has fewer neighbours.
    compared: >-
      With the same weights, its scores are within 1e-4 of the port's on four clouds, and it has the
      same 2,876,136 parameters.
  segmentation:
    code: pcbench.methods.pointwise.pct:PCTSegmenter
    fidelity: paper
    inputs: [colour, intensity, position]
    lr: 0.003
    departures:
      - The encoder is the classifier's with every point a centre, as we remember the paper. The
        authors released no network for scenes, and theirs for parts is half as wide and has no
        neighbour embedding. The head is that network's, without its branch for the category.
      - The authors' recipe is not known.
      - The head's weights for the piece's maximum and mean start at zero.
      - Below 4,096 points each point has fewer neighbours.
    compared: >-
      Its encoder's layers are the classifier's, which has a parity test. Nothing else was compared.
