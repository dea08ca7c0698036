name: PCNN (extension operators)
year: 2018
family: point convolution
paper: Point convolutional neural networks by extension operators
reference: matanatz/pcnn
core: >-
  Point features are extended to a continuous function with Gaussian radial bases, convolved in
  closed form with a Gaussian-mixture kernel and sampled back at the points.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.3'
    status: matches
    row: 27
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
