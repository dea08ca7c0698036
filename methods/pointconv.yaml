name: PointConv
year: 2019
family: point convolution
paper: 'PointConv: Deep convolutional networks on 3D point clouds'
reference: DylanWusee/pointconv_pytorch
core: >-
  An MLP of the offset gives the kernel and a learned function of inverse density rescales the
  features, computed as a matrix product followed by a linear layer.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '92.5'
    status: matches
    row: 30
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud); uses normals as input (same source)
