name: Monte Carlo Convolution (MCCNN)
year: 2018
family: point convolution
paper: Monte Carlo convolution for learning on non-uniformly sampled point clouds
reference: viscom-ulm/MCCNN
core: >-
  An MLP kernel is averaged over a radius neighbourhood with each term divided by a kernel density
  estimate, on a Poisson-disk hierarchy.
tasks: [classification, segmentation]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '90.9'
    status: matches
    row: 29
    family: convolution
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
