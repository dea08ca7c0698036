name: PointGrid
year: 2018
family: volumetric
paper: 'PointGrid: A deep network for 3D shape understanding'
reference: trucleduc/PointGrid
core: >-
  Each cell of a coarse grid stores the coordinates of a fixed number of sampled points as its
  channels, and a dense 3D CNN processes that grid.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92'
    status: unchecked
    row: 8
    family: volumetric
