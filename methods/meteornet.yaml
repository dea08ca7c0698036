name: MeteorNet
year: 2019
family: scene flow
paper: 'MeteorNet: Deep learning on dynamic 3D point cloud sequences'
reference: xingyul/meteornet
core: >-
  A shared MLP and maximum run over space-time neighbourhoods, found by a radius that grows with the
  frame gap or by following chained flow.
tasks: [scene-flow, sequence, segmentation]
