name: MVX-Net
year: 2019
family: 'single shot: discretisation'
paper: 'MVX-Net: Multimodal VoxelNet for 3D object detection'
reference: open-mmlab/mmdetection3d (a port)
core: CNN image features are attached to the projected points or voxels at the input of a VoxelNet.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '71.95'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
