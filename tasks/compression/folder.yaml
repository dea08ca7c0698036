name: Your folder
layout: any clouds
loader: pcbench.data.folders.compression:Clouds
classes: []
splits: {}  # these and the peak come from the files
scoring: {peak: 1023}
presets:
  smoke: {train_samples: 8, scales: [0.125, 1], block: 8, points: 32}
  quick: {train_samples: 4800, scales: [0.125, 0.25, 0.5, 0.75, 1], block: 16, points: 512}
  paper: {train_samples: 800000, scales: [0.125, 0.25, 0.5, 0.75, 1], block: 64, points: 2048}
