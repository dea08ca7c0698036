name: Synthetic shapes
generator: {code: "pcbench.data.generators.shapes:generate", version: 1}
loader: pcbench.data.sets.modelnet:ModelNet
splits: {train: 2400, test: 600}
classes: [armchair, bench, bookshelf, bottle, cabinet, chair, cup, desk, lamp, sofa, table, vase]
presets:
  smoke: {points: 32, sampler: fps, train_samples: 128}
  quick: {points: 128, sampler: fps, train_samples: 4800}
  paper: {points: 1024, sampler: first, train_samples: 600000}  # 250 epochs
