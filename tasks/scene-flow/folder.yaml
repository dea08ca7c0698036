name: Your folder
layout: source, target and flow files for each pair
loader: pcbench.data.folders.flow:Pairs
classes: []
splits: {}  # these and the extent come from the files
presets:
  smoke: {train_samples: 8, points: 128, extent: 71.68, cells: 16}
  quick: {train_samples: 2000, points: 1024, extent: 71.68, cells: 96}
  paper: {train_samples: 100000, points: 8192, extent: 71.68, cells: 448}
