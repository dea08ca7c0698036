name: Graph-based motion compensation (Thanou et al.)
year: 2015
family: graph transform coding
paper: Graph-based motion estimation and compensation for dynamic 3D point cloud compression
core: >-
  Spectral graph wavelet features match points between frames, and the smoothly interpolated motion
  predicts the next frame so that only residuals are coded.
tasks: [compression]
