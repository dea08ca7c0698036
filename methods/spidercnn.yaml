name: SpiderCNN
year: 2018
family: point convolution
paper: 'SpiderCNN: Deep learning on point sets with parameterized convolutional filters'
reference: xyf513/SpiderCNN
core: >-
  Each filter is a step function over the neighbours' distance times a third-order Taylor polynomial
  (20 terms) of the offset.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.4'
    status: matches
    row: 28
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); uses normals as input (same source)
  - source: hazer-text
    task: classification
    dataset: modelnet40
    metric: oa_at_32_points
    value: '87.7'
    status: unchecked
    note: the survey does not say which of ModelNet40 and SHREC15 this is, ModelNet40 is recalled
