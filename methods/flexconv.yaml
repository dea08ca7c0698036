name: Flex-Convolution
year: 2018
family: point convolution
paper: Flex-convolution (million-scale point-cloud learning beyond grid-worlds)
reference: cgtuebingen/Flex-Convolution
core: >-
  The kernel weight is an affine function of the neighbour's offset, summed over k neighbours, with
  inverse-density importance sampling between levels.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '90.2'
    status: matches
    row: 26
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-text
    task: classification
    metric: seconds_per_7m_points
    value: '4.7'
    status: unchecked
