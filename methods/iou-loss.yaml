name: 3D IoU loss
year: 2019
family: 'proposal: other'
paper: IoU loss for 2D/3D object detection
reference: lilanxiao/Rotated_IoU (a port)
core: Box regression minimises one minus a differentiable IoU of rotated 3D boxes.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '76.50'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
