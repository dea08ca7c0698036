name: Submanifold Sparse ConvNet
year: 2017
family: sparse discretisation
paper: Submanifold sparse convolutional networks
reference: facebookresearch/SparseConvNet
core: >-
  A sparse convolution produces output only where the input site is active, so the set of occupied
  voxels does not grow from layer to layer.
tasks: [segmentation]
