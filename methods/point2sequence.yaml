name: Point2Sequence
year: 2019
family: other point networks
paper: >-
  Point2Sequence: Learning the shape representation of 3D point clouds with an attention-based
  sequence to sequence network
reference: liuxinhai/Point2Sequence
core: >-
  The features of growing neighbourhoods around a centre form a sequence that an LSTM encoder and
  attention decoder reduce to the region's feature.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.6'
    status: matches
    row: 58
    family: other
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
