name: Semantic3D
credit: Hackel et al. 2017
homepage: http://semantic3d.net
layout: the unpacked <scan>.txt clouds, with <scan>.labels beside the 15 training scans
loader: pcbench.data.sets.semantic3d:Semantic3D
up: z
fields: [colour]
scoring: {suffix: .labels}
options:
  # There is no official validation split; this one is Open3D-ML's. The test split is reduced-8.
  members:
    train: "(?!(bildstein|domfountain)_station1_.*|.*-reduced)(bildstein|domfountain|neugasse|untermaederbrunnen|sg27_station[12459]_|sg28_station4).*"
    val: "(bildstein|domfountain)_station1_.*"
    test: ".*-reduced"
splits: {train: 13, val: 2, test: 4}
split: val  # the test labels are withheld
classes: [
  man-made-terrain, natural-terrain, high-vegetation, low-vegetation, buildings, hard-scape,
  scanning-artefacts, cars,
]
presets:
  smoke:
    train_samples: 16
    block: 40.0
    block_points: 256
    thinning: 1.0
    grid: 1.0
    sphere_points: 512
  quick:
    train_samples: 6400
    block: 12.0
    block_points: 1024
    thinning: 0.4
    grid: 0.4
    sphere_points: 1024
  paper:
    train_samples: 200000
    block: 8.0
    block_points: 4096
    thinning: 0.06
    grid: 0.06
    sphere_points: 65536
