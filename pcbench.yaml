# What CI gates: one small run of each task, chosen so that between them they time most kernels.
preset: smoke
seeds: 1  # unchanged training repeats exactly; more are added when a loss is in doubt
runs:
  - {task: classification, method: pointnet2, preset: quick}
  - {task: segmentation, method: randlanet, protocol.sphere_points: 512, protocol.train_samples: 480}
  - {task: detection, method: clusters}
  - {task: scene-flow, method: nearest-neighbour, protocol.points: 8192}
  - {task: completion, method: pcn, protocol.train_samples: 64}
  - {task: compression, method: octree-context}
