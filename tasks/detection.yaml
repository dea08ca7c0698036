order: 3
summary: Oriented 3D boxes in a LiDAR scan
metrics:
  - {key: ap, label: AP, unit: "%"}
  - {key: "ap{40,11}_{3d,bev,2d,aos}/*/{easy,moderate,hard}", unit: "%"}
columns: [ap, ap40_3d/car/moderate, ap11_3d/car/moderate]
