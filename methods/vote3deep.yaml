name: Vote3Deep
year: 2017
family: 'single shot: discretisation'
paper: >-
  Vote3Deep: Fast object detection in 3D point clouds using efficient convolutional neural networks
core: >-
  Sparse 3D convolution is computed as votes cast by occupied cells, kept sparse by non-positive
  biases and an L1 penalty on activations.
tasks: [detection]
