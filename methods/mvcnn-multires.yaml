name: MVCNN-MultiRes
year: 2016
family: multi-view
paper: Volumetric and multi-view CNNs for object classification on 3D data
core: >-
  Multi-view CNN features are computed from renderings of the shape at several 3D resolutions and
  concatenated before classification.
tasks: [classification]
