name: ConvPoint
year: 2020
family: point convolution
paper: 'ConvPoint: Continuous convolutions for point cloud processing'
reference: aboulch/ConvPoint
core: >-
  An MLP of each neighbour's offsets to all learnable kernel elements distributes its feature over
  those elements' weights, normalised by neighbourhood size.
tasks: [classification, segmentation, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.8'
    status: matches
    row: 39
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '88.5'
    status: matches
    row: 39
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '88.8'
    status: matches
    row: 21
    family: convolution
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the scanned text shifts it into the graph
      group, but the survey's summary counts it as convolution
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '68.2'
    status: matches
    row: 21
    family: convolution
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the scanned text shifts it into the graph
      group, but the survey's summary counts it as convolution
