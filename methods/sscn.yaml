name: Submanifold Sparse ConvNet
year: 2017
family: sparse discretisation
paper: Submanifold sparse convolutional networks
reference: facebookresearch/SparseConvNet
core: >-
  A sparse convolution produces output only where the input site is active, so the set of occupied
  voxels does not grow from layer to layer.
tasks: [segmentation]
runs:
  segmentation:
    code: pcbench.methods.voxel.sscn:SparseUNet
    fidelity: paper
    version: 2
    lr: 0.01
    authors:
      optimizer: adam
      lr: 0.001
      batch_size: 32
      final_lr: 1
      augment: {scale: [0.9, 1.1], per_axis: true, rotate: 180, mirror: true}
    departures:
      - The network is the small U-Net of the authors' ScanNet example, on spheres rather than whole
        rooms.
      - A constant and the height join the input features.
