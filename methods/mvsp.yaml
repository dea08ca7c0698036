name: Multi-view Spherical Projections
year: 2017
family: multi-view
paper: 3D object classification via spherical projections
core: >-
  The shape is projected onto an enclosing sphere as depth and as contour images, and CNNs read
  vertical and horizontal cylindrical strips of those projections.
tasks: [classification]
