# A first run that needs no download. The data are SIMULATED, from a small bearing model.
dataset: simulated
window: 2048
classes: [normal, inner_small, inner_large, outer_small, outer_large, ball]
domains:
  A: {load: 0}   # 1800 rpm
  B: {load: 1}   # 1650 rpm
sampling:        # windows of each class: faults are rare
  A: [60, 20, 10, 20, 10, 15]
  B: [60, 10, 15, 10, 15, 10]
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  Z-score only: {method: none, scaling: domain}
  TCA: {method: tca}
  TJM: {method: tjm}
  MRMI: {method: mrmi}
  Auto: {method: auto}
tasks: all
trials: 10
seed: 0
