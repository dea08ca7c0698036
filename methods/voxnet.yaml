name: VoxNet
year: 2015
family: volumetric
paper: 'VoxNet: A 3D convolutional neural network for real-time object recognition'
reference: dimatura/voxnet
core: A shallow dense 3D CNN classifies a 32-cubed occupancy grid (binary, density or hit model).
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '85.9'
    status: unchecked
    row: 4
    family: volumetric
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '83'
    status: matches
    row: 4
    family: volumetric
    note: the Princeton ModelNet leaderboard
