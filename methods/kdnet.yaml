name: Kd-Net
year: 2017
family: hierarchical data structure
paper: 'Escape from cells: Deep Kd-networks for the recognition of 3D point cloud models'
reference: Regenerator/kdnets
core: >-
  Each kd-tree node is an affine map and ReLU of its two children's concatenated features, with
  weights shared by depth and split axis.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.8'
    status: matches
    row: 51
    family: hierarchical data structure
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
