# The spur gearbox at a new load, where ten windows are known to be healthy and no fault is labelled.
dataset: gear
window: 4096
classes: [spur_1, spur_2, spur_3, spur_4, spur_5, spur_6, spur_7, spur_8]   # spur_1 is healthy
domains:
  30Hz: {speed: 30, load: high, repeat: 1}
  40Hz: {speed: 40, load: high, repeat: 1}
  50Hz: {speed: 50, load: high, repeat: 1}
  low load: {speed: 40, load: low, repeat: 1}
sampling:
  30Hz: [50, 40, 30, 20, 10, 40, 30, 20]
  40Hz: [50, 15, 10, 15, 10, 15, 10, 15]
  50Hz: 50
  low load: [50, 10, 20, 30, 10, 20, 30, 10]
shots: {spur_1: 10}
methods:
  No adaptation: {method: none}
  Z-score only: {method: none, scaling: domain}
  LFDA: {method: lfda}
  TCA: {method: tca, components: 8}
  TJM: {method: tjm, components: 8}
  GFK: {method: gfk, components: 8}
  ARTL: {method: artl}
  MRMI: {method: mrmi}
  PSFFC-TCAPLMS: {method: tcaplms, preprocess: [modwpt, minmax, psffc], trials: 2}
  DAFD: {method: dafd, trials: 2}
  DANN: {method: dann, trials: 2}
  CNN: {method: cnn, trials: 1}
  CNN adapted: {method: cnn, adaptation: dsan, trials: 1}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: [30Hz->low load, 40Hz->low load, 50Hz->low load]
metric: balanced_accuracy
