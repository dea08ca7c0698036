name: LaserNet
year: 2019
family: 'single shot: other'
paper: 'LaserNet: An efficient probabilistic 3D object detector for autonomous driving'
core: >-
  Each range-image point predicts a mixture distribution over boxes, merged by mean shift and
  filtered by variance-aware suppression.
tasks: [detection]
