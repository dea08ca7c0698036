name: VeloFCN
year: 2016
family: 'single shot: discretisation'
paper: Vehicle detection from 3D LiDAR using fully convolutional network
core: >-
  A 2D fully convolutional network on the cylindrical point map predicts objectness and eight box
  corners in each point's viewing frame.
tasks: [detection]
