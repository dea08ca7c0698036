name: Graph transform attribute coding (Zhang et al.)
year: 2014
family: graph transform coding
paper: Point cloud attribute compression with graph transform
core: >-
  Colours in each block are projected on the eigenvectors of a neighbour-graph Laplacian, and the
  coefficients are quantised and entropy coded.
tasks: [compression]
