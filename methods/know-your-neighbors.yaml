name: Point neighbourhoods-based segmentation (Engelmann et al.)
year: 2018
family: pointwise MLP
paper: 'Know what your neighbors do: 3D semantic segmentation of point clouds'
core: >-
  Features are pooled over k-nearest neighbours in feature space and over k-means clusters in world
  space, trained with added pairwise and centroid losses.
tasks: [segmentation]
published:
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '83.95'
    status: matches
    row: 5
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '67.77'
    status: unchecked
    row: 5
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '58.27'
    status: matches
    row: 5
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
