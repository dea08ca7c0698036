name: SPLATNet
year: 2018
family: sparse discretisation
paper: 'SPLATNet: Sparse lattice networks for point cloud processing'
reference: NVlabs/splatnet
core: >-
  Bilateral convolution layers splat features onto a permutohedral lattice with barycentric weights,
  convolve there and slice the result back to the points, at several lattice scales.
tasks: [segmentation]
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '18.4'
    status: matches
    row: 7
    family: 'discretisation: sparse'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
