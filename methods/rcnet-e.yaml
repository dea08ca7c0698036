name: RCNet-E
year: 2019
family: other point networks
paper: Point cloud processing via recurrent set encoding
core: Three RCNets whose beams run along x, y and z have their predictions averaged.
tasks: [classification, segmentation]
