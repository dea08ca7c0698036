name: 3D CNN labelling (Huang and You)
year: 2016
family: volumetric
paper: Point cloud labeling using 3D convolutional neural network
core: >-
  A small 3D CNN classifies the occupancy window around each voxel centre, and every point in that
  cell inherits the label.
tasks: [segmentation]
