name: Point-GNN
year: 2020
family: 'single shot: other'
paper: 'Point-GNN: Graph neural network for 3D object detection in a point cloud'
reference: WeijingShi/Point-GNN
core: >-
  A radius graph is updated for several rounds with learned alignment offsets, every vertex predicts
  a box, and overlapping boxes are merged and rescored.
tasks: [detection]
