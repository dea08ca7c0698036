name: PF-Net
year: 2020
family: learned completion
paper: 'PF-Net: Point fractal network for 3D point cloud completion'
reference: zztianzz/PF-Net-Point-Fractal-Network
core: >-
  Three resolutions of the input are encoded with multi-layer pooling, and a pyramid decoder
  predicts only the missing region under multi-stage Chamfer and adversarial losses.
tasks: [completion]
published:
  - source: authors
    task: completion
    dataset: shapenet55
    metric: cd_l2
    value: '5.22'
    status: second-hand
    note: >-
      the PoinTr paper's retraining as quoted in third-party summaries, mean of three difficulties
