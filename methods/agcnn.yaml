name: AGCNN
year: 2018
family: graph
paper: Adaptive graph convolutional neural networks
reference: uta-smile/Adaptive-Graph-Convolutional-Network
core: >-
  A learned Mahalanobis metric builds a residual Laplacian for each sample, which is added to the
  given one before Chebyshev spectral filtering.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '93.4'
    status: suspected
    row: 45
    family: graph
    note: >-
      AdaptConv's figure (Zhou et al., ICCV 2021, hrzhou2/AdaptConv-master), recalled and not found
      in that README; the survey itself says the cited 2018 AGCNN was tested on Sydney Urban
      Objects; do not use as a target
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '90.7'
    status: suspected
    row: 45
    family: graph
    note: >-
      AdaptConv's figure (Zhou et al., ICCV 2021, hrzhou2/AdaptConv-master), recalled and not found
      in that README; the survey itself says the cited 2018 AGCNN was tested on Sydney Urban
      Objects; do not use as a target
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '90'
    status: suspected
    row: 23
    family: graph
    note: >-
      AdaptConv's figure (Zhou et al., ICCV 2021, hrzhou2/AdaptConv-master), recalled and not found
      in that README; the survey itself says the cited 2018 AGCNN was tested on Sydney Urban
      Objects; do not use as a target; the AdaptConv code holds out Area 5, so it would not be
      6-fold either
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '73.2'
    status: suspected
    row: 23
    family: graph
    note: >-
      AdaptConv's figure (Zhou et al., ICCV 2021, hrzhou2/AdaptConv-master), recalled and not found
      in that README; the survey itself says the cited 2018 AGCNN was tested on Sydney Urban
      Objects; do not use as a target; the AdaptConv code holds out Area 5, so it would not be
      6-fold either
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '67.9'
    status: suspected
    row: 23
    family: graph
    note: >-
      AdaptConv's figure (Zhou et al., ICCV 2021, hrzhou2/AdaptConv-master), recalled and not found
      in that README; the survey itself says the cited 2018 AGCNN was tested on Sydney Urban
      Objects; do not use as a target; the AdaptConv code holds out Area 5, so it would not be
      6-fold either
