name: PIXOR
year: 2018
family: 'single shot: bird''s-eye view'
paper: 'PIXOR: Real-time 3D object detection from point clouds'
reference: philip-huang/PIXOR (a port)
core: >-
  A 2D fully convolutional network on height-sliced occupancy predicts a score and an oriented
  footprint at every bird's-eye pixel, without anchors.
tasks: [detection]
