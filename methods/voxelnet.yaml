name: VoxelNet
year: 2018
family: 'single shot: discretisation'
paper: 'VoxelNet: End-to-end learning for point cloud based 3D object detection'
reference: qianguih/voxelnet (a port)
core: >-
  Stacked encoders concatenate point features with their voxel's maximum, then 3D convolutions and a
  2D anchor network predict boxes.
tasks: [detection]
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
