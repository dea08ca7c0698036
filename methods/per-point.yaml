name: Per-point MLP
family: baseline
core: An MLP that sees each point alone, with its place in the scene.
runs:
  segmentation:
    code: pcbench.methods.baselines.per_point:PerPoint
    fidelity: baseline
    inputs: [colour, intensity, position]
    lr: 0.02
