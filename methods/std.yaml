name: STD
year: 2019
family: 'proposal: segmentation'
paper: 'STD: Sparse-to-dense 3D object detector for point cloud'
core: >-
  Spherical anchors on the points give proposals whose interior features are voxelised into a dense
  block for refinement, with a parallel IoU branch for ranking.
tasks: [detection]
published:
  - source: hazer-text
    task: detection
    dataset: kitti
    metric: speedup_vs_others
    value: '10'
    status: suspected
    note: >-
      10 frames a second misread as 10 times; the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
      list 12.5 for STD and 10.0 for PointRCNN
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '79.71'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
