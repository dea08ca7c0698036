name: HDNET
year: 2018
family: 'single shot: bird''s-eye view'
paper: 'HDNET: Exploiting HD maps for 3D object detection'
core: >-
  Heights are taken relative to the mapped ground and a road mask is added to the bird's-eye input,
  both predicted from the scan when no map is given.
tasks: [detection]
