name: MV3D
year: 2017
family: 'proposal: multi-view'
paper: Multi-view 3D object detection network for autonomous driving
reference: bostondiditeam/MV3D (a port)
core: >-
  3D proposals from a bird's-eye map are pooled from the bird's-eye, front-view and camera features,
  which are repeatedly averaged between layers before box regression.
tasks: [detection]
published:
  - source: hazer-text
    task: detection
    dataset: kitti
    metric: iou
    value: '99.1'
    status: suspected
    note: proposal recall at IoU 0.25 with 300 proposals (recalled), not an IoU or an AP
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap11_3d/car/moderate
    value: '62.35'
    status: second-hand
    note: kujason/avod README; R11 inferred from the date, before KITTI changed to R40
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '63.63'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
