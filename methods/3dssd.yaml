name: 3DSSD
year: 2020
family: 'single shot: point'
paper: '3DSSD: Point-based 3D single stage object detector'
reference: dvlab-research/3DSSD
core: >-
  Farthest point sampling in both feature and coordinate space keeps foreground points, which shift
  into candidates for an anchor-free head with no upsampling stage.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap40_3d/car/moderate
    value: '83.30'
    status: own
    note: dvlab-research/3DSSD README; R40 inferred from its easy score of 91.71
