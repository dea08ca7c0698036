name: Part-A2
year: 2021
family: 'proposal: other'
paper: >-
  From points to parts: 3D object detection from point cloud with part-aware and part-aggregation
  network
reference: open-mmlab/OpenPCDet
core: >-
  A sparse U-Net predicts each foreground point's relative position inside its box, and region-aware
  voxel pooling of those predictions scores and refines proposals.
tasks: [detection]
runs:
  detection:
    code: pcbench.methods.detection.part_a2:PartA2
    fidelity: paper
    version: 2
    lr: 0.002
    authors:
      optimizer: adamw
      lr: 0.01
      weight_decay: 0.01
      batch_size: 4
      warmup: 0.4
      clip_norm: 10
      paste: 15
      augment: {scale: [0.95, 1.05], rotate: 45, mirror: true}
    departures:
      - The layers and the authors' recipe are OpenPCDet's, but regions are pooled to 14 cells a
        side and max-pooled to 7, as in the paper.
      - The usual box of each class is the mean of its training boxes.
      - Noisy true boxes join the proposals in training, and the score is the geometric mean of both
        stages.
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '79.40'
    status: own
    note: open-mmlab/OpenPCDet README, anchor variant, R11 stated
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '78.49'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
