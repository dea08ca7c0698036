name: PSTNet
year: 2020
family: point convolution
paper: 'PSTNet: Point spatio-temporal convolution on point cloud sequences'
reference: hehefan/Point-Spatio-Temporal-Convolution
core: >-
  Anchors copied into nearby frames form tubes, in which an offset-dependent spatial convolution per
  frame is followed by a 1D convolution over time.
tasks: [sequence]
