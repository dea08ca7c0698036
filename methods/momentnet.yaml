name: MomentNet (Momen(e)t)
year: 2019
family: pointwise MLP
paper: 'Momen(e)t: Flavor the moments in learning to classify shapes'
reference: morjr/Momenet
core: >-
  The aligned coordinates are extended with their six second-order monomials before a PointNet-style
  MLP and maximum.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.4'
    status: caveat
    row: 13
    family: pointwise MLP
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud) give 89.3 for the first version; 92.4 is
      probably the later nearest-neighbour variant in morjr/Momenet
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '90.3'
    status: caveat
    row: 13
    family: pointwise MLP
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud) give 86.1 for the first version; 90.3 is
      probably the later nearest-neighbour variant in morjr/Momenet
