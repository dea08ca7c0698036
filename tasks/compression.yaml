order: 6
summary: A cloud's geometry in few bits
code: pcbench.tasks.compression:Compression
evaluator: pcbench.scoring.compression:RateDistortion
dataset: synthetic-shapes
anchors: [gpcc, octree-codec]
metrics:
  - {key: bpp, label: bpp, digits: 3, lower_is_better: true}
  - {key: d1_psnr, label: D1 PSNR, unit: dB, digits: 2}
  - {key: d2_psnr, label: D2 PSNR, unit: dB, digits: 2}
  - {key: bd_rate, label: BD-rate, unit: "D1 %", lower_is_better: true}
  - {key: bd_rate_d2, label: BD-rate, unit: "D2 %", lower_is_better: true}
  - {key: bd_psnr, label: BD-PSNR, unit: D1 dB, digits: 2}
  - {key: bd_psnr_d2, label: BD-PSNR, unit: D2 dB, digits: 2}
  - {key: lossless_bpp, label: Lossless, unit: bpp, digits: 3, lower_is_better: true}
  - {key: encode_ms, label: Encode, unit: ms, lower_is_better: true}
  - {key: decode_ms, label: Decode, unit: ms, lower_is_better: true}
  - {key: "{d1,d2}_hausdorff_psnr", unit: dB, digits: 2}
  - {key: "{d1,d2}_{mse,mse_ab,mse_ba,hausdorff_squared}", digits: 4, lower_is_better: true}
  - {key: "bpp/*", digits: 3, lower_is_better: true}
  - {key: "{d1,d2}_psnr/*", unit: dB, digits: 2}
  - {key: "lossless/*", digits: 0}
gated: [bpp/*, d1_psnr/*, lossless/*]
columns: [bd_rate, bd_rate_d2, bd_psnr, lossless_bpp, bpp, d1_psnr, d2_psnr, encode_ms, decode_ms]
costs: [latency_ms, params]  # `memory_mb` counts tensors, and most codecs hold none
recipe:
  optimizer: adamw
  lr: 0.001
  batch_size: 8
  warmup: 0.1
  clip_norm: 1
  augment: {mirror: true}
