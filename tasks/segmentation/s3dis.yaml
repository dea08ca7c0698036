name: S3DIS Area 5
credit: Armeni et al. 2016
homepage: https://goo.gl/forms/4SoGp4KtH1jfRqEj2  # the terms of use
layout: Area_N/<room>/Annotations/*.txt, as in Stanford3dDataset_v1.2_Aligned_Version
loader: pcbench.data.sets.s3dis:S3DIS
up: z
fields: [colour]
options:
  members: {train: "Area_[1-46]_.*", test: "Area_5_.*"}
splits: {train: 204, test: 68}
classes: [
  ceiling, floor, wall, beam, column, window, door, table, chair, sofa, bookcase, board, clutter,
]
presets:
  smoke:
    train_samples: 16
    block: 3.0
    block_points: 256
    thinning: 0.3
    grid: 0.3
    sphere_points: 256
  quick:
    train_samples: 6400
    block: 2.0
    block_points: 1024
    thinning: 0.1
    grid: 0.1
    sphere_points: 1024
  paper:
    train_samples: 300000
    block: 1.0
    block_points: 4096
    thinning: 0
    grid: 0.04
    sphere_points: 40960
