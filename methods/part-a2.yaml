name: Part-A2
year: 2021
family: 'proposal: other'
paper: >-
  From points to parts: 3D object detection from point cloud with part-aware and part-aggregation
  network
reference: open-mmlab/OpenPCDet
core: >-
  A sparse U-Net predicts each foreground point's relative position inside its box, and region-aware
  voxel pooling of those predictions scores and refines proposals.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '79.40'
    status: own
    note: open-mmlab/OpenPCDet README, anchor variant, R11 stated
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '78.49'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
