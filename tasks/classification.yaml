order: 1
summary: One label for a shape
code: pcbench.tasks.classification:Classification
evaluator: pcbench.scoring.classification:Accuracy
dataset: synthetic-shapes
beside: modelnet40
metrics:
  - {key: oa, label: OA, unit: "%"}
  - {key: macc, label: mAcc, unit: "%"}
  - {key: "acc/*", unit: "%"}
columns: [oa, macc]
recipe:
  optimizer: adamw
  lr: 0.001
  weight_decay: 0.05
  batch_size: 32
  warmup: 0.1
  label_smoothing: 0.2
  augment: {scale: [0.9, 1.1], per_axis: true, shift: 0.02}
