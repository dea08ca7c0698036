name: SqueezeSeg
year: 2018
family: spherical projection
paper: >-
  SqueezeSeg: Convolutional neural nets with recurrent CRF for real-time road-object segmentation
  from 3D LiDAR point cloud
reference: BichenWuUCB/SqueezeSeg
core: >-
  A fire-module encoder and decoder labels the spherical range image of a scan, and a CRF unrolled
  as recurrent layers refines it.
tasks: [segmentation]
runs:
  segmentation:
    code: pcbench.methods.projection.squeezeseg:SqueezeSeg
    fidelity: paper
    lr: 0.006
    authors:
      optimizer: sgd
      lr: 0.001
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
      - The CRF has one Gaussian kernel, over 3D distance, where the paper adds one over pixel
        distance.
      - Weights start at random, not from ImageNet.
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '29.5'
    status: matches
    row: 5
    family: 'projection: spherical'
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
