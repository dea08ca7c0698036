name: Your folder
layout: clouds, each with a box file
loader: pcbench.data.folders.detection:Frames
up: z
classes: []  # these and the splits come from the files
splits: {}
recipe: {batch_size: 2, augment: {scale: [0.95, 1.05], rotate: 10, mirror: true}}
presets:  # the region is laid around the training boxes, and the coarsening grows with it
  smoke:
    train_samples: 4
    region: [0, -12.8, -3, 25.6, 12.8, 1]
    coarsening: 4
    points: 512
    image: [32, 96]
  quick:
    train_samples: 800
    region: [0, -12.8, -3, 25.6, 12.8, 1]
    coarsening: 1.25
    points: 4096
    image: [32, 96]
  paper:
    train_samples: 100000
    region: [0, -38.4, -3, 76.8, 38.4, 1]
    coarsening: 1
    points: 16384
    image: [32, 96]
