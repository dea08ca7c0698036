name: O-CNN
year: 2017
family: octree
paper: 'O-CNN: Octree-based convolutional neural networks for 3D shape analysis'
reference: microsoft/O-CNN
core: >-
  Average normals in the finest octree leaves are convolved only at the octants that the surface
  creates, and pooling merges eight children into their parent.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '90.6'
    status: suspected
    row: 10
    family: octree
    note: >-
      an overall accuracy with orientation voting; microsoft/O-CNN documents 89.6 test accuracy,
      90.4 with voting, at depth 5
