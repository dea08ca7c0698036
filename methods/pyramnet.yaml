name: PyramNet
year: 2019
family: graph
paper: >-
  PyramNet: Point cloud pyramid attention network and graph embedding module for classification and
  segmentation
core: >-
  A graph embedding picks neighbours by feature covariance instead of distance, and a pyramid of
  four convolution kernel sizes supplies multi-scale attention.
tasks: [classification, segmentation, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.5'
    status: unchecked
    row: 48
    family: graph
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '85.6'
    status: unchecked
    row: 24
    family: graph
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '55.6'
    status: unchecked
    row: 24
    family: graph
