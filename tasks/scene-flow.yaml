order: 4
summary: Each point's motion between two frames
metrics:
  - {key: epe3d, label: EPE3D, unit: m, digits: 4, lower_is_better: true}
  - {key: acc3ds, label: Acc3DS, unit: fraction, digits: 4}
  - {key: acc3dr, label: Acc3DR, unit: fraction, digits: 4}
  - {key: outliers, label: Outliers, unit: fraction, digits: 4, lower_is_better: true}
columns: [epe3d, acc3ds, acc3dr, outliers]
