# Camuffo, Mari and Milani 2022, Table 2. It quotes two test splits whose labels are withheld, so
# their validation splits are scored.
preset: paper
seeds: 1
runs:
  - {task: segmentation, dataset: [semantickitti, semantic3d, s3dis-6fold], method: all}
