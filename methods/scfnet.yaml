name: SCF-Net
year: 2021
family: pointwise MLP
paper: 'SCF-Net: Learning spatial contextual features for large-scale point cloud segmentation'
reference: leofansq/SCF-Net
core: >-
  Neighbours are coded in polar angles relative to their centre of mass, pooled by attention on both
  geometric and feature distance, and joined with a local-to-global volume ratio.
tasks: [segmentation]
published:
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '88.4'
    status: unchecked
    row: 14
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '82.7'
    status: unchecked
    row: 14
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '71.6'
    status: unchecked
    row: 14
    family: pointwise MLP
