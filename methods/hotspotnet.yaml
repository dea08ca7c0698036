name: Object as Hotspots (OHS-Dense, OHS-Direct)
year: 2020
family: 'single shot: other'
paper: 'Object as hotspots: An anchor-free 3D object detection approach via firing of hotspots'
core: >-
  A limited set of occupied voxels inside each object predicts its box without anchors, with an
  auxiliary target for the quadrant each one lies in.
tasks: [detection]
