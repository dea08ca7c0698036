name: DGCNN
year: 2019
family: graph
paper: Dynamic graph CNN for learning on point clouds
reference: WangYueFt/dgcnn
core: >-
  EdgeConv takes the maximum of an MLP on the centre feature and its difference to each neighbour,
  with the neighbour graph rebuilt in feature space at every layer.
tasks: [classification, segmentation, part-segmentation]
runs:
  classification:
    code: pcbench.methods.graph.dgcnn:DGCNN
    fidelity: parity
    lr: 0.006
    authors:
      optimizer: sgd
      lr: 0.1
      weight_decay: 0.0001
      batch_size: 32
      final_lr: 0.01
      label_smoothing: 0.2
      augment: {scale: [0.667, 1.5], per_axis: true, shift: 0.2}
    departures:
      - As in the authors' PyTorch code, there is no input T-Net.
  segmentation:
    code: pcbench.methods.graph.dgcnn:DGCNNSegmenter
    fidelity: parity
    inputs: [colour, intensity, position]
    lr: 0.01
    authors:
      optimizer: sgd
      lr: 0.1
      weight_decay: 0.0001
      batch_size: 32
      final_lr: 0.01
      label_smoothing: 0.2
    departures:
      - The layers and the authors' recipe are those of the PyTorch port antao97/dgcnn.pytorch.
      - The head's weights on the block's code start at zero, which short training needs.
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: params_m
    value: '1.81'
    status: caveat
    row: 43
    family: graph
    note: 1.84 in the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.2'
    status: caveat
    row: 43
    family: graph
    note: >-
      agrees with the Guo et al. tables (QingyongHu/SoTA-Point-Cloud), but the journal paper has
      92.9 at 1024 points (as quoted by antao97/dgcnn.pytorch)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '90.2'
    status: matches
    row: 43
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '84.1'
    status: matches
    row: 22
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '56.1'
    status: matches
    row: 22
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
