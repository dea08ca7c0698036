name: SnapNet
year: 2018
family: multi-view
paper: 'SnapNet: 3D point cloud semantic labeling with 2D deep segmentation networks'
reference: aboulch/snapnet
core: >-
  Virtual cameras take paired colour and depth-composite snapshots, a 2D network labels their
  pixels, and the scores are projected back and voted per point.
tasks: [segmentation]
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantic3d
    split: test
    metric: miou
    value: '59.1'
    status: matches
    row: 4
    family: 'projection: multi-view'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
