name: Frustum ConvNet
year: 2019
family: 'proposal: frustum'
paper: >-
  Frustum ConvNet: Sliding frustums to aggregate local point-wise features for amodal 3D object
  detection
reference: zhixinwang/frustum-convnet
core: >-
  PointNet features of overlapping slices along a frustum's axis form a 1D map that a
  multi-resolution fully convolutional network turns into boxes.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    metric: ap11_3d/car/moderate
    value: '79.08'
    status: own
    note: >-
      zhixinwang/frustum-convnet README, after refinement (77.41 before); R11 inferred from the
      date, before KITTI changed to R40
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '76.39'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
