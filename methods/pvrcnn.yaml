name: PV-RCNN
year: 2020
family: 'proposal: other'
paper: 'PV-RCNN: Point-voxel feature set abstraction for 3D object detection'
reference: open-mmlab/OpenPCDet
core: >-
  Multi-scale sparse voxel features are summarised at sampled keypoints, and grid points in each
  proposal pool those keypoints for refinement.
tasks: [detection]
runs:
  detection:
    code: pcbench.methods.detection.pvrcnn:PVRCNN
    fidelity: paper
    version: 2
    lr: 0.002
    authors:
      optimizer: adamw
      lr: 0.01
      weight_decay: 0.01
      batch_size: 2
      warmup: 0.4
      clip_norm: 10
      paste: 15
      augment: {scale: [0.95, 1.05], rotate: 45, mirror: true}
    departures:
      - The usual box of each class is the mean of its training boxes.
      - Noisy true boxes join the proposals in training, and the score is the geometric mean of both
        stages.
      - An empty ball holds its nearest point, where the published operator gives zeros.
      - Set abstraction takes its batch statistics a frame at a time.
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '83.61'
    status: own
    note: open-mmlab/OpenPCDet README, R11 stated
