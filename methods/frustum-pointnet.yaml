name: Frustum PointNets
year: 2018
family: 'proposal: frustum'
paper: Frustum PointNets for 3D object detection from RGB-D data
reference: charlesq34/frustum-pointnets
core: >-
  A 2D box is lifted to a frustum, one PointNet masks the object's points, and after re-centring
  another regresses the full 3D box.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap11_3d/car/moderate
    value: '70.39'
    status: second-hand
    note: kujason/avod README; R11 inferred from the date, before KITTI changed to R40
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '69.79'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
