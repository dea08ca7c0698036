name: LaserNet++
year: 2019
family: 'single shot: other'
paper: Sensor fusion for joint 3D object detection and semantic segmentation
core: >-
  Camera CNN features are warped into LaserNet's range image and concatenated with it, for boxes and
  point labels together.
tasks: [detection]
