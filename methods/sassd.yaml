name: SA-SSD
year: 2020
family: 'single shot: discretisation'
paper: Structure aware single-stage 3D object detection from point cloud
reference: skyhehe123/SA-SSD
core: >-
  A training-only branch interpolates voxel features to the points for foreground and centre
  supervision, and part-sensitive warping aligns scores with the predicted boxes.
tasks: [detection]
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
