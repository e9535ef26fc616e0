# The MRMI paper's Table 5 sampling. Its gear recordings are private; these are the PHM Society's.
dataset: gear
window: 4096
classes: [spur_1, spur_2, spur_3, spur_4, spur_5]   # spur_1 is healthy
domains:
  A: {speed: 30, load: high, repeat: 1}
  B: {speed: 40, load: high, repeat: 1}
  C: {speed: 50, load: high, repeat: 1}
sampling:
  A: [100, 40, 30, 20, 10]
  B: [50, 15, 10, 15, 10]
  C: 100
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  Z-score only: {method: none, scaling: domain}
  DAFD: {method: dafd}
  GFK: {method: gfk, components: 5}   # as many as the classes, which is what won in cwru_search
  TJM: {method: tjm, components: 5}
  ARTL: {method: artl}
  DANN: {method: dann}
  MRMI: {method: mrmi}
  PSFFC-TCAPLMS: {method: tcaplms, preprocess: [modwpt, minmax, psffc]}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: all
trials: 15
seed: 0
