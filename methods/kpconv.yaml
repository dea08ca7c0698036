name: KPConv
year: 2019
family: point convolution
paper: 'KPConv: Flexible and deformable convolution for point clouds'
reference: HuguesTHOMAS/KPConv-PyTorch
core: >-
  Weight matrices sit on kernel points and reach radius neighbours through a linear distance
  falloff, with learned kernel-point shifts in the deformable form.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.9'
    status: matches
    row: 34
    family: convolution
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); rigid kernel, 92.7 deformable (same
      source)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '79.1'
    status: unchecked
    row: 19
    family: convolution
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '70.6'
    status: matches
    row: 19
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: camuffo-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '70.6'
    status: matches
    row: 10
    family: 'point: continuous convolution'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: camuffo-2
    task: segmentation
    dataset: semantic3d
    split: test
    metric: miou
    value: '74.6'
    status: matches
    row: 10
    family: 'point: continuous convolution'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
