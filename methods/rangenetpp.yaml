name: RangeNet++
year: 2019
family: spherical projection
paper: 'RangeNet++: Fast and accurate LiDAR semantic segmentation'
reference: PRBonn/lidar-bonnetal
core: >-
  A Darknet encoder and decoder that strides only in width labels the range image, and a range-based
  nearest-neighbour vote then labels every original point.
tasks: [segmentation]
runs:
  segmentation:
    code: pcbench.methods.projection.rangenetpp:RangeNet
    fidelity: parity
    lr: 0.002
    authors:
      optimizer: sgd
      lr: 0.005
      weight_decay: 0.0001
      batch_size: 8
      schedule: step
      steps: 150
      final_lr: 0.22
      warmup: 0.007
      balance: 1
    departures:
      - Gradients also flow through the skip connections, which the published code cuts.
      - Each residual block starts as the identity, which short training needs.
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '52.2'
    status: matches
    row: 11
    family: 'projection: spherical'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
