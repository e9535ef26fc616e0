# The PHM Society's helical gearbox across speeds, sampled as in gear_full.
dataset: gear
window: 4096
classes: [helical_1, helical_2, helical_3, helical_4, helical_5, helical_6]   # helical_1 is healthy
domains:
  30Hz: {speed: 30, load: high, repeat: 1}
  40Hz: {speed: 40, load: high, repeat: 1}
  50Hz: {speed: 50, load: high, repeat: 1}
sampling:
  30Hz: [50, 40, 30, 20, 10, 40]
  40Hz: [50, 15, 10, 15, 10, 15]
  50Hz: 50
methods:
  No adaptation: {method: none}
  Z-score only: {method: none, scaling: domain}
  LFDA: {method: lfda}
  TCA: {method: tca, components: 6}
  TJM: {method: tjm, components: 6}
  GFK: {method: gfk, components: 6}
  ARTL: {method: artl}
  MRMI: {method: mrmi}
  PSFFC-TCAPLMS: {method: tcaplms, preprocess: [modwpt, minmax, psffc], trials: 2}
  DAFD: {method: dafd, trials: 2}
  DANN: {method: dann, trials: 2}
  CNN: {method: cnn, trials: 1}
  CNN adapted: {method: cnn, adaptation: dsan, trials: 1}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: all
metric: balanced_accuracy
