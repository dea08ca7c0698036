# Hazer and Yildirim 2022, Table 1.
preset: paper
runs:
  - {task: classification, dataset: modelnet40, method: all}
