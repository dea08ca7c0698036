name: PointRGCN
year: 2019
family: 'proposal: segmentation'
paper: 'PointRGCN: Graph convolution networks for 3D vehicles detection refinement'
core: >-
  Point-based proposals are refined by a residual graph network over each proposal's points and an
  EdgeConv network across the proposals of a frame.
tasks: [detection]
published:
  - source: hazer-text
    task: detection
    dataset: kitti
    metric: bev_ap_gain_vs_pointrcnn
    value: '2.13'
    status: unchecked
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap40_3d/car/moderate
    value: '75.73'
    status: second-hand
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); R40 inferred, as the source does not say
      and its entries differ from the older R11 ones
