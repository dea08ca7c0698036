name: VRN-Ensemble
year: 2016
family: volumetric
paper: Generative and discriminative voxel modeling with convolutional neural networks
reference: ajbrock/Generative-and-Discriminative-Voxel-Modeling
core: >-
  The predictions of several separately trained Voxception-style networks are summed over models and
  over rotated copies of the grid.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '95.54'
    printed: 95.54 as mAcc
    status: corrected
    row: 6
    family: volumetric
    note: >-
      the value is on the Princeton ModelNet leaderboard, and the authors' ensemble test script
      (ajbrock/Generative-and-Discriminative-Voxel-Modeling) averages over test samples with no
      per-class weighting; so it is not the best mAcc, as the survey concludes
