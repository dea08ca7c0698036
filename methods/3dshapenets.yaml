name: 3D ShapeNets
year: 2015
family: volumetric
paper: '3D ShapeNets: A deep representation for volumetric shapes'
reference: zhirongw/3DShapeNets
core: >-
  A convolutional deep belief network without pooling models binary voxels and the label jointly,
  pre-trained layer by layer as restricted Boltzmann machines so that Gibbs sampling can fill in
  unseen voxels.
tasks: [classification, completion]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '84.7'
    status: unchecked
    row: 7
    family: volumetric
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '77.3'
    status: matches
    row: 7
    family: volumetric
    note: the Princeton ModelNet leaderboard (rounded to 77)
