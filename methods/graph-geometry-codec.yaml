name: Two-layer graph geometry coding (de Oliveira Rente et al.)
year: 2019
family: graph transform coding
paper: Graph-based static 3D point clouds geometry coding
core: >-
  A coarse octree base layer is upsampled, and the position residuals are coded as quantised graph
  Fourier coefficients in an enhancement layer.
tasks: [compression]
