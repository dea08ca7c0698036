name: PVNet
year: 2018
family: other point networks
paper: 'PVNet: A joint convolutional network of point cloud and multi-view for 3D shape recognition'
reference: Hxyou/HLWD
core: >-
  A global multi-view feature is embedded and combined with EdgeConv features to form a soft mask
  that is applied residually to the point branch.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '93.2'
    status: matches
    row: 54
    family: other
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); needs rendered views too
