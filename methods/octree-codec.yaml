name: Octree coding (Schnabel and Klein)
year: 2006
family: octree coding
paper: Octree-based point-cloud compression
reference: PointCloudLibrary/pcl (a port)
core: >-
  Each occupied octree node emits its eight-bit child pattern to an entropy coder, which the
  original paper guides by a local surface prediction.
tasks: [compression]
