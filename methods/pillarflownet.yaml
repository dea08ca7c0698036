name: PillarFlowNet
year: 2020
family: scene flow
paper: >-
  PillarFlowNet: A real-time deep multitask network for LiDAR-based 3D object detection and scene
  flow estimation
core: >-
  Pillar encodings of two sweeps share one 2D backbone, with one head for boxes and another for
  flow.
tasks: [scene-flow, detection]
published:
  - source: hazer-text
    task: detection
    dataset: kitti
    metric: ap_gain_points
    value: '16.3'
    printed: 16.3 as AP
    status: corrected
    note: >-
      the authors' abstract gives 16.3 as a gain in percentage points over the earlier multitask
      method, not as the AP
