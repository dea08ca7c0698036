name: OctSqueeze
year: 2020
family: octree coding
paper: 'OctSqueeze: Octree-structured entropy model for LiDAR compression'
core: >-
  Stacked MLPs predict each node's 256-way occupancy symbol from its own context and its ancestors'
  features to drive an arithmetic coder.
tasks: [compression]
