name: RPNet
year: 2021
family: pointwise MLP
paper: Learning inner-group relations on point clouds
core: >-
  A group relation aggregator weights each neighbour's feature by cross-channel attention derived
  from both its geometric and its feature relation to the centre.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '94.1'
    status: unchecked
    row: 21
    family: pointwise MLP
    note: printed as RPNNet, the name is RPNet (confirmed by hancyran/RPNet-Point-Clouds)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '70.8'
    status: unchecked
    row: 12
    family: pointwise MLP
