name: PVRNet
year: 2019
family: other point networks
paper: 'PVRNet: Point-view relation neural network for 3D shape recognition'
reference: iMoonLab/PVRNet
core: >-
  A learned score relates the point feature to each view, and the scores steer both a single-view
  fusion and a fusion of the top-ranked views.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '93.6'
    status: matches
    row: 55
    family: other
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); needs rendered views too
