name: ADAE
year: 2021
family: convolutional autoencoder
paper: 'ADAE: Adversarial distributed source autoencoder for point cloud compression'
core: >-
  The syndrome autoencoder is trained against a discriminator that tells decoded blocks from real
  ones.
tasks: [compression]
