name: SIFRNet
year: 2019
family: 'proposal: frustum'
paper: 3D object detection using scale invariant and feature reweighting networks
core: >-
  The frustum pipeline uses a PointSIFT U-Net for masking and a squeeze-and-excitation PointNet for
  the box.
tasks: [detection]
