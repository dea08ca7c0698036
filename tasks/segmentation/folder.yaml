name: Your folder
layout: clouds with a label field, or with label files
loader: pcbench.data.folders.segmentation:Scenes
up: z
classes: []  # these and the splits come from the files
splits: {}
presets:  # the lengths are a room's, and are scaled to the files; only scans keep image and polar
  smoke:
    train_samples: 16
    block: 3.0
    block_points: 256
    thinning: 0.3
    grid: 0.3
    sphere_points: 256
    image: [8, 64]
    polar: [16, 16, 8]
  quick:
    train_samples: 3200
    block: 2.0
    block_points: 1024
    thinning: 0.1
    grid: 0.1
    sphere_points: 1024
    image: [32, 256]
    polar: [64, 96, 16]
  paper:
    train_samples: 200000
    block: 2.0
    block_points: 4096
    thinning: 0.04
    grid: 0.04
    sphere_points: 40960
    image: [64, 2048]
    polar: [480, 360, 32]
