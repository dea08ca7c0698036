name: SRN-PointNet++
year: 2019
family: pointwise MLP
paper: Structural relational reasoning of point clouds
reference: duanyq14/SRN
core: >-
  After a set abstraction each region adds a residual summed over learned pairwise relations, of
  features and of positions, with all other regions.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.5'
    status: matches
    row: 17
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
