name: 3D adversarial autoencoder (Zamorski et al.)
year: 2020
family: point-set autoencoder
paper: Adversarial autoencoders for compact representations of 3D point clouds
reference: MaciejZamorski/3d-AAE
core: >-
  A Wasserstein critic pushes a PointNet autoencoder's code towards a chosen prior, continuous or
  near-binary, beside an earth mover's reconstruction loss.
tasks: [compression]
