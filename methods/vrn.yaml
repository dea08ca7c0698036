name: Voxception-ResNet (VRN)
year: 2016
family: volumetric
paper: Generative and discriminative voxel modeling with convolutional neural networks
reference: ajbrock/Generative-and-Discriminative-Voxel-Modeling
core: >-
  A deep dense 3D CNN is built from residual blocks that concatenate a plain branch and a bottleneck
  branch, with multi-branch downsampling between them.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '91.33'
    status: suspected
    row: 5
    family: volumetric
    note: an overall accuracy, like the ensemble's figure from the same paper
