name: LatticeNet
year: 2019
family: sparse discretisation
paper: 'LatticeNet: Fast point cloud segmentation using permutohedral lattices'
reference: AIS-Bonn/lattice_net
core: >-
  A small PointNet gathers points onto permutohedral lattice vertices, a U-Net runs on the lattice,
  and slicing uses learned offsets to the barycentric weights.
tasks: [segmentation]
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '52.9'
    status: caveat
    row: 9
    family: 'discretisation: sparse'
    note: >-
      52.2 in the Guo et al. tables (QingyongHu/SoTA-Point-Cloud), probably from an earlier version
      of the paper
