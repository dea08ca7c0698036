name: SemanticKITTI
credit: Behley et al. 2019; Geiger et al. 2012
homepage: http://semantic-kitti.org
layout: sequences/NN/velodyne/*.bin from KITTI odometry, and sequences/NN/labels/*.label
loader: pcbench.data.sets.semantickitti:SemanticKITTI
up: z
fields: [intensity]
scoring: {suffix: .label, official_accuracy: true}
recipe: {batch_size: 4}
options:
  members: {train: "(0[0-79]|10)/.*", val: "08/.*", test: "(1[1-9]|2[01])/.*"}
splits: {train: 19130, val: 4071, test: 20351}
split: val  # the test labels are withheld
classes: [
  car, bicycle, motorcycle, truck, other-vehicle, person, bicyclist, motorcyclist, road,
  parking, sidewalk, other-ground, building, fence, vegetation, trunk, terrain, pole,
  traffic-sign,
]
presets:
  smoke:
    train_samples: 8
    block: 40.0
    block_points: 256
    thinning: 1.0
    grid: 1.0
    sphere_points: 512
    image: [8, 64]
    fov: [3, -25]
    polar: [16, 16, 8]
  quick:
    train_samples: 1200
    block: 16.0
    block_points: 1024
    thinning: 0.25
    grid: 0.25
    sphere_points: 4096
    image: [32, 256]
    fov: [3, -25]
    polar: [64, 96, 16]
  paper:
    train_samples: 765200
    block: 10.0
    block_points: 4096
    thinning: 0
    grid: 0.06
    sphere_points: 45056
    image: [64, 2048]
    fov: [3, -25]
    polar: [480, 360, 32]
