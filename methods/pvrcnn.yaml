name: PV-RCNN
year: 2020
family: 'proposal: other'
paper: 'PV-RCNN: Point-voxel feature set abstraction for 3D object detection'
reference: open-mmlab/OpenPCDet
core: >-
  Multi-scale sparse voxel features are summarised at sampled keypoints, and grid points in each
  proposal pool those keypoints for refinement.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '83.61'
    status: own
    note: open-mmlab/OpenPCDet README, R11 stated
