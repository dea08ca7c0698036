name: BirdNet
year: 2018
family: 'single shot: bird''s-eye view'
paper: 'BirdNet: A 3D object detection framework from LiDAR information'
reference: AlejandroBarrera/birdnet2 (a port)
core: >-
  A 2D region detector reads a bird's-eye image of height, intensity and sensor-normalised density,
  and post-processing lifts its boxes to 3D.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '9.47'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
