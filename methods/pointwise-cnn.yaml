name: Pointwise CNN
year: 2018
family: point convolution
paper: Pointwise convolutional neural networks
reference: hkust-vgd/pointwise
core: >-
  A 3x3x3 kernel centred on every point averages the neighbours falling in each cell and applies
  that cell's weight, with no downsampling anywhere.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '86.1'
    status: matches
    row: 24
    family: convolution
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); shifted row, its mAcc cell is missing
      from the scanned text (81.4 in the same source)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '81.5'
    status: suspected
    row: 16
    family: convolution
    note: >-
      from a single split and not 6-fold (recalled); shifted row, moved to the convolution group as
      in Table 1
