name: Patch Refinement
year: 2019
family: 'proposal: frustum'
paper: Patch refinement - Localized 3D object detection
core: >-
  A coarse bird's-eye detector picks small patches, which a separately trained voxel network
  re-detects at finer resolution.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '77.20'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
