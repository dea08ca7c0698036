name: RoarNet
year: 2019
family: 'proposal: frustum'
paper: 'RoarNet: A robust 3D object detection based on region approximation refinement'
reference: Kiwoo/RoarNet
core: >-
  A monocular pose estimate scatters geometrically feasible cylindrical regions, which PointNets
  recentre and refine in successive steps.
tasks: [detection]
published:
  - source: authors
    task: detection
    dataset: kitti
    split: test
    metric: ap11_3d/car/moderate
    value: '73.04'
    status: second-hand
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); recalled as the paper's R11 figure
