name: PointFusion
year: 2018
family: 'proposal: frustum'
paper: 'PointFusion: Deep sensor fusion for 3D bounding box estimation'
core: >-
  Image-crop, global and per-point features are concatenated so that each point predicts offsets to
  the eight corners and a confidence, and the most confident point wins.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap11_3d/car/moderate
    value: '63.00'
    status: suspected
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); recalled as the paper's R11 figure on the
      validation split, although listed as test
