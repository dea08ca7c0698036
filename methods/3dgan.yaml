name: 3D-GAN
year: 2016
family: volumetric
paper: Learning a probabilistic latent space of object shapes via 3D generative-adversarial modeling
reference: zck119/3dgan-release
core: >-
  A volumetric generator and discriminator of five convolutions each train adversarially, and the
  discriminator's pooled activations feed a linear classifier.
tasks: [classification]
