name: JUSTLOOKUP
year: 2019
family: pointwise MLP
paper: 'Justlookup: One millisecond deep feature extraction for point clouds by lookup tables'
core: >-
  A trained PointNet's per-point MLP is tabulated on a quantised xyz grid, so inference is a table
  look-up and a maximum followed by a fine-tuned head.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '89.5'
    status: matches
    row: 18
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '86.4'
    status: matches
    row: 18
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-text
    task: classification
    dataset: modelnet40
    metric: latency_ms
    value: '1.5'
    status: unchecked
  - source: hazer-text
    task: classification
    dataset: modelnet40
    metric: speedup_vs_pointnet
    value: '32'
    status: unchecked
