name: PCGAE (Guarda et al.)
year: 2019
family: convolutional autoencoder
paper: 'Point cloud coding: Adopting a deep learning-based approach'
core: >-
  A plain 3D convolutional autoencoder on occupancy blocks has its latent values rounded and entropy
  coded.
tasks: [compression]
