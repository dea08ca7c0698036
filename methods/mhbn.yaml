name: MHBN
year: 2018
family: multi-view
paper: Multi-view harmonized bilinear network for 3D object recognition
reference: LiyuanLacfo/MHBNN-PyTorch (a port)
core: >-
  Patch features from all views are pooled into one outer-product matrix whose singular values pass
  through a learned Box-Cox transform, followed by signed square root and L2 normalisation.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '92.2'
    status: caveat
    row: 3
    family: multi-view
    note: >-
      probably a true per-class mean (six views, recalled); the Princeton ModelNet leaderboard gives
      94.7 as the headline accuracy
