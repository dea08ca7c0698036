order: 6
summary: A cloud's geometry in few bits
metrics:
  - {key: bpp, label: bpp, digits: 3, lower_is_better: true}
  - {key: d1_psnr, label: D1 PSNR, unit: dB, digits: 2}
  - {key: d2_psnr, label: D2 PSNR, unit: dB, digits: 2}
  - {key: bd_rate, label: BD-rate, unit: "%", lower_is_better: true}
  - {key: "{encode,decode}_ms", unit: ms, lower_is_better: true}
columns: [bpp, d1_psnr, d2_psnr, bd_rate]
