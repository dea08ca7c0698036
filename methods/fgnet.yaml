name: FG-Net
year: 2020
family: point convolution
paper: >-
  FG-Net: Fast large-scale LiDAR point clouds understanding network leveraging correlated feature
  mining and geometric-aware modelling
reference: KangchengLiu/Feature-Geometric-Net-FG-Net
core: >-
  After outlier filtering, each block joins cosine-similarity feature attention with a Gaussian
  kernel-point convolution and pools them by attention inside a residual pyramid.
tasks: [classification, segmentation, part-segmentation]
published:
  - source: hazer-text
    task: classification
    metric: speed_gain_vs_randlanet_pct
    value: '38.5'
    status: unchecked
  - source: hazer-text
    task: classification
    metric: memory_saving_vs_randlanet_pct
    value: '8.6'
    status: unchecked
