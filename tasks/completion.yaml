order: 5
summary: A whole shape from a partial view
metrics:
  - {key: cd_l1, label: CD-L1, unit: "×1000", digits: 2, lower_is_better: true}
  - {key: cd_l2, label: CD-L2, unit: "×1000", digits: 3, lower_is_better: true}
  - {key: fscore, label: F-score, unit: fraction, digits: 3}
  - {key: emd, label: EMD, digits: 4, lower_is_better: true}
  - {key: fidelity, label: Fidelity, digits: 4, lower_is_better: true}
  - {key: mmd, label: MMD, digits: 4, lower_is_better: true}
columns: [cd_l1, cd_l2, fscore]
