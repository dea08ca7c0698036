name: PointCNN
year: 2018
family: point convolution
paper: 'PointCNN: Convolution on X-transformed points'
reference: yangyanli/PointCNN
core: >-
  A K-by-K matrix predicted from the local coordinates reweights and reorders the K neighbours'
  features before an ordinary convolution.
tasks: [classification, segmentation, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.2'
    status: matches
    row: 25
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '88.1'
    status: matches
    row: 25
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '88.1'
    printed: '85.9'
    status: corrected
    row: 17
    family: convolution
    note: >-
      85.9 is the Area 5 OA and 88.1 the 6-fold OA in the Guo et al. tables
      (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '65.4'
    status: matches
    row: 17
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '88.14'
    printed: 88.14 for PCNN (extension operators)
    status: corrected
    row: 17
    family: convolution
    note: >-
      PointCNN's 6-fold OA is 88.1 in the Guo et al. tables (QingyongHu/SoTA-Point-Cloud), where
      PCNN has no S3DIS entry
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '75.61'
    printed: 75.61 for PCNN (extension operators)
    status: corrected
    row: 17
    family: convolution
    note: >-
      by the other two cells of the row, which are PointCNN's; this value itself was not seen
      elsewhere
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '65.39'
    printed: 65.39 for PCNN (extension operators)
    status: corrected
    row: 17
    family: convolution
    note: yangyanli/PointCNN reports exactly 65.39
