name: Implicit and explicit quantisation codec (Guarda et al.)
year: 2020
family: convolutional autoencoder
paper: >-
  Deep learning-based point cloud geometry coding: RD control through implicit and explicit
  quantization
reference: aguarda/ADLPCC (a port)
core: >-
  A hyperprior block codec reaches several rates from few models by combining the training trade-off
  with a latent quantisation step chosen at coding time.
tasks: [compression]
