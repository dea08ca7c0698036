name: SFCNN
year: 2019
family: point convolution
paper: Spherical fractal convolutional neural networks for point cloud recognition
core: >-
  Point features are projected by a learned module onto the vertices of a subdivided icosahedron and
  convolved over that lattice's neighbours, coarsening one subdivision at a time.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.4'
    status: matches
    row: 36
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
