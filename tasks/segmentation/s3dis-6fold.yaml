name: S3DIS 6-fold
credit: Armeni et al. 2016
homepage: https://goo.gl/forms/4SoGp4KtH1jfRqEj2  # the terms of use
layout: Area_N/<room>/Annotations/*.txt, as in Stanford3dDataset_v1.2_Aligned_Version
loader: pcbench.data.sets.s3dis:S3DIS
up: z
fields: [colour]
options:
  members:
    area1: "Area_1_.*"
    area2: "Area_2_.*"
    area3: "Area_3_.*"
    area4: "Area_4_.*"
    area5: "Area_5_.*"
    area6: "Area_6_.*"
splits: {area1: 44, area2: 40, area3: 23, area4: 49, area5: 68, area6: 48}
folds:
  area1: {train: [area2, area3, area4, area5, area6], test: [area1]}
  area2: {train: [area1, area3, area4, area5, area6], test: [area2]}
  area3: {train: [area1, area2, area4, area5, area6], test: [area3]}
  area4: {train: [area1, area2, area3, area5, area6], test: [area4]}
  area5: {train: [area1, area2, area3, area4, area6], test: [area5]}
  area6: {train: [area1, area2, area3, area4, area5], test: [area6]}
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
