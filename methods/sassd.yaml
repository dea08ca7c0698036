name: SA-SSD
year: 2020
family: 'single shot: discretisation'
paper: Structure aware single-stage 3D object detection from point cloud
reference: skyhehe123/SA-SSD
core: >-
  A training-only branch interpolates voxel features to the points for foreground and centre
  supervision, and part-sensitive warping aligns scores with the predicted boxes.
tasks: [detection]
runs:
  detection:
    code: pcbench.methods.detection.sassd:SASSD
    fidelity: paper
    version: 2
    lr: 0.002
    authors:
      optimizer: adamw
      lr: 0.003
      weight_decay: 0.01
      batch_size: 2
      warmup: 0.4
      clip_norm: 10
      paste: 15
      augment: {scale: [0.95, 1.05], rotate: 45, mirror: true}
    departures:
      - One network detects all three classes; the published one detects cars.
      - The usual box of each class is the mean of its training boxes.
      - Noisy true boxes join the proposals in training, and the score is the geometric mean of both
        stages.
      - Warping rescores the 100 boxes left by a loose suppression, learns a score that rises with
        IoU, and samples the centres of the parts, not their edges.
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap40_3d/car/moderate
    value: '84.54'
    status: own
    note: skyhehe123/SA-SSD README, R40 stated
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '79.41'
    status: own
    note: skyhehe123/SA-SSD README, multi-class model, R11 stated
