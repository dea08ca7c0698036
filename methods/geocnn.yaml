name: Geo-CNN
year: 2019
family: point convolution
paper: Modeling local geometric structure of 3D point clouds using Geo-CNN
reference: voidrank/Geo-CNN
core: >-
  Each edge mixes three of six signed-axis weight matrices by its squared direction cosines, and
  edges are averaged with weights that fall to zero at the radius.
tasks: [classification, detection]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '93.4'
    status: matches
    row: 31
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '91.1'
    status: matches
    row: 31
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
