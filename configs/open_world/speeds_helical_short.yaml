# The helical gearbox with the window and the balanced classes of the UDTL benchmark. A window
# holds less than one turn of the shaft.
dataset: gear
window: 1024
classes: [helical_1, helical_2, helical_3, helical_4, helical_5, helical_6]   # helical_1 is healthy
domains:
  30Hz: {speed: 30, load: high, repeat: 1}
  40Hz: {speed: 40, load: high, repeat: 1}
  50Hz: {speed: 50, load: high, repeat: 1}
sampling: 100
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
