name: Your folder
layout: partial and complete files for each shape
loader: pcbench.data.folders.completion:Views
classes: []
splits: {}  # these and the radius come from the files
presets:
  smoke: {train_samples: 8, points: 32, sampler: random, output_points: 64, radius: 0.5, grid: 16}
  quick:
    {train_samples: 2400, points: 256, sampler: random, output_points: 1024, radius: 0.5, grid: 32}
  paper:
    {train_samples: 360000, points: 2048, sampler: random, output_points: 16384, radius: 0.5, grid: 64}
