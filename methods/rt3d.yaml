name: RT3D
year: 2018
family: 'proposal: multi-view'
paper: 'RT3D: Real-time 3-D vehicle detection in LiDAR point cloud for autonomous driving'
core: >-
  Nearly all convolutions run once on the bird's-eye grid before region pooling, and pose-sensitive
  score maps give each proposal's class and box.
tasks: [detection]
published:
  - source: hazer-text
    task: detection
    dataset: kitti
    metric: speedup_vs_mv3d
    value: '5'
    status: caveat
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud) list 11.1 against 2.8 frames a second,
      about 4 times
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '19.14'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
