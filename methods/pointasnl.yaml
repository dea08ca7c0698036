name: PointASNL
year: 2020
family: pointwise MLP
paper: >-
  PointASNL: Robust point clouds processing using nonlocal neural networks with adaptive sampling
reference: yanx27/PointASNL
core: >-
  Sampled centres move to an attention-weighted mean of their neighbours, and a local cell is fused
  with non-local attention over the whole cloud.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '93.2'
    status: unchecked
    row: 20
    family: pointwise MLP
    note: recalled as the figure with normals
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '88.8'
    status: unchecked
    row: 11
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '79.0'
    status: unchecked
    row: 11
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '68.7'
    status: unchecked
    row: 11
    family: pointwise MLP
