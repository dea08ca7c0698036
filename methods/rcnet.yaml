name: RCNet
year: 2019
family: other point networks
paper: Point cloud processing via recurrent set encoding
core: >-
  Space is cut into parallel beams, a shared recurrent network encodes the sorted points of each
  beam, and a 2D CNN runs over the beam grid.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.6'
    status: matches
    row: 59
    family: other
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
