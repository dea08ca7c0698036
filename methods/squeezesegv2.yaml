name: SqueezeSegV2
year: 2019
family: spherical projection
paper: >-
  SqueezeSegV2: Improved model structure and unsupervised domain adaptation for road-object
  segmentation from a LiDAR point cloud
reference: xuanyuzhou98/SqueezeSegV2
core: >-
  SqueezeSeg gains a context aggregation gate (large max pool, bottleneck, sigmoid) against missing
  returns, plus batch norm, a validity mask and focal loss, with optional synthetic-to-real
  adaptation.
tasks: [segmentation]
runs:
  segmentation:
    code: pcbench.methods.projection.squeezeseg:SqueezeSegV2
    fidelity: parity
    lr: 0.01
    authors:
      optimizer: sgd
      lr: 0.002
      weight_decay: 0.0001
      batch_size: 8
      schedule: step
      steps: 150
      final_lr: 0.22
      warmup: 0.007
      balance: 1
    departures:
      - The layers and the authors' recipe are those of PRBonn/lidar-bonnetal, but gradients also
        flow through the skip connections.
      - As in that port, there is no CRF, mask channel, focal loss or domain adaptation.
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '39.7'
    status: matches
    row: 8
    family: 'projection: spherical'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
