name: VoxelNet
year: 2018
family: 'single shot: discretisation'
paper: 'VoxelNet: End-to-end learning for point cloud based 3D object detection'
reference: qianguih/voxelnet (a port)
core: >-
  Stacked encoders concatenate point features with their voxel's maximum, then 3D convolutions and a
  2D anchor network predict boxes.
tasks: [detection]
runs:
  detection:
    code: pcbench.methods.detection.voxelnet:VoxelNet
    fidelity: paper
    version: 2
    lr: 0.002
    authors:
      optimizer: sgd
      lr: 0.01
      batch_size: 16
      schedule: step
      steps: 2
      final_lr: 0.1
      augment: {scale: [0.95, 1.05], rotate: 45}
    departures:
      - One network detects all three classes, where the paper trains one for cars and one for the
        rest.
      - The usual box of each class is the mean of its training boxes.
      - The head is SECOND's, with its focal loss, sine loss and direction classifier.
      - The first upsampling layer is 1×1, not 3×3, and a voxel keeps its first 35 points.
      - The authors' recipe drops its rate half way, not for the last 10 of 160 epochs, and moves no
        single object.
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '65.46'
    status: second-hand
    note: >-
      the paper as quoted by qianguih/voxelnet, which itself reaches 57.87; R11 inferred from the
      date, before KITTI changed to R40
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap11_3d/car/moderate
    value: '65.11'
    status: second-hand
    note: kujason/avod README; R11 inferred from the date, before KITTI changed to R40
