name: RandLA-Net
year: 2020
family: pointwise MLP
paper: 'RandLA-Net: Efficient semantic segmentation of large-scale point clouds'
reference: QingyongHu/RandLA-Net
core: >-
  Random downsampling is paired with dilated residual blocks that twice encode relative neighbour
  positions and pool them by softmax attention.
tasks: [segmentation]
runs:
  segmentation:
    code: pcbench.methods.pointwise.randlanet:RandLANet
    fidelity: parity
    lr: 0.03
    authors:
      optimizer: adam
      lr: 0.001
      batch_size: 4
      schedule: step
      steps: 100
      final_lr: 0.32
      balance: 1
    departures:
      - The layers and the authors' recipe are those of Open3D-ML's port for SemanticKITTI. For its
        five levels on S3DIS, give model.widths=[16,64,128,256,512].
      - Overlapping spheres are not averaged; a point takes its label from the nearest centre.
published:
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: oa
    value: '88'
    status: caveat
    row: 10
    family: pointwise MLP
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud) have 87.2 from an earlier version of the
      paper
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: macc
    value: '82'
    status: unchecked
    row: 10
    family: pointwise MLP
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '70'
    status: matches
    row: 10
    family: pointwise MLP
    note: >-
      Camuffo Table 2; the Guo et al. tables (QingyongHu/SoTA-Point-Cloud) have 68.5 from an earlier
      version of the paper
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '53.9'
    status: matches
    row: 12
    family: 'point: MLP'
    note: the comparison in edwardzhou130/PolarSeg
  - source: camuffo-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '70.0'
    status: matches
    row: 12
    family: 'point: MLP'
    note: Hazer Table 2
  - source: camuffo-2
    task: segmentation
    dataset: semantic3d
    split: test
    metric: miou
    value: '77.4'
    status: caveat
    row: 12
    family: 'point: MLP'
    note: >-
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud) have 76.0 (reduced-8) from an earlier
      version of the paper
  - source: hazer-text
    task: segmentation
    metric: speedup_at_1m_points
    value: '200'
    status: unchecked
    note: the baseline is not named
