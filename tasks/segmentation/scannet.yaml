name: ScanNet v2
credit: Dai et al. 2017
homepage: http://www.scan-net.org  # the terms of use
layout: scans/<scene>/<scene>_vh_clean_2.ply with its .labels.ply, and scans_test/ for the test split
loader: pcbench.data.sets.scannet:ScanNet
up: z
fields: [colour]
scoring: {suffix: .txt}
splits: {train: 1201, val: 312, test: 100}
split: val  # the test labels are withheld
classes: [
  wall, floor, cabinet, bed, chair, sofa, table, door, window, bookshelf, picture, counter,
  desk, curtain, refrigerator, shower-curtain, toilet, sink, bathtub, otherfurniture,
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
