name: DensePoint
year: 2019
family: point convolution
paper: 'DensePoint: Learning densely contextual representation for efficient point cloud processing'
reference: Yochengliu/DensePoint
core: >-
  Narrow single-layer local convolutions with max pooling are densely connected, each reading the
  concatenated outputs of all earlier layers in its stage.
tasks: [classification, part-segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '93.2'
    status: matches
    row: 38
    family: convolution
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); the released model scores 92.38, or 92.5
      with voting (Yochengliu/DensePoint)
