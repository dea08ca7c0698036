name: Majority class
family: baseline
core: Always predicts the commonest class of the training split.
runs:
  classification:
    code: pcbench.methods.baselines.majority:Majority
    fidelity: baseline
  segmentation:
    code: pcbench.methods.baselines.majority:MajoritySegmenter
    fidelity: baseline
    inputs: []
