name: SO-Net
year: 2018
family: hierarchical data structure
paper: 'SO-Net: Self-organizing network for point cloud analysis'
reference: lijx10/SO-Net
core: >-
  A self-organising map fitted to the cloud supplies nodes, each point is encoded relative to its k
  nearest nodes, and features are max-pooled per node and then globally.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '90.9'
    status: matches
    row: 53
    family: other
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the survey's text places it among the
      hierarchical methods
