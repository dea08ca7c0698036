# Hazer and Yildirim 2022, Table 2: S3DIS in six folds.
preset: paper
seeds: 1
runs:
  - {task: segmentation, dataset: s3dis-6fold, method: all}
