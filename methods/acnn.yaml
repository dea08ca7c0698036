name: A-CNN
year: 2019
family: point convolution
paper: 'A-CNN: Annularly convolutional neural networks on point clouds'
reference: artemkomarichev/a-cnn
core: >-
  Neighbours in non-overlapping rings are projected to the tangent plane, ordered by angle around
  the normal and convolved circularly.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.6'
    status: matches
    row: 33
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '87.3'
    status: matches
    row: 18
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '62.9'
    status: unchecked
    row: 18
    family: convolution
