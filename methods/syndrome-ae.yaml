name: Syndrome-based autoencoder (Milani)
year: 2020
family: convolutional autoencoder
paper: A syndrome-based autoencoder for point cloud geometry compression
core: >-
  For each occupied 8x8x8 block a short learned syndrome corrects an upsampled, losslessly sent
  low-resolution copy, whose features the decoder computes itself, with a plane-fit term in the
  loss.
tasks: [compression]
