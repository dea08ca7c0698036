name: DL-PCSC (Guarda et al.)
year: 2020
family: convolutional autoencoder
paper: Point cloud geometry scalable coding with a single end-to-end deep learning model
core: >-
  The latent channels are split into ordered layers that are coded separately, and the one decoder
  fills any missing layers with zeros.
tasks: [compression]
