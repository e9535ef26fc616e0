# A plant is mostly healthy: these targets hold one or two rare faults, and lack the rest.
dataset: gear
window: 4096
classes: [spur_1, spur_2, spur_3, spur_4, spur_5, spur_6, spur_7, spur_8]   # spur_1 is healthy
domains:
  30Hz: {speed: 30, load: high, repeat: 1}
  50Hz: {speed: 50, load: high, repeat: 1}
  one fault: &at_40hz {speed: 40, load: high, repeat: 1}
  two faults: *at_40hz
sampling:
  30Hz: [50, 40, 30, 20, 10, 40, 30, 20]
  50Hz: 50
  one fault: {spur_1: 60, spur_3: 5}
  two faults: {spur_1: 60, spur_2: 5, spur_7: 5}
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
  CNN adapted: {method: cnn, adaptation: pada, trials: 1}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: [30Hz->one fault, 30Hz->two faults, 50Hz->one fault, 50Hz->two faults]
metric: balanced_accuracy
