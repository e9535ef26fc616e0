# SIMULATED data. The speed falls by a quarter, the resonances rise by 7%, and the faults grow faint.
dataset: simulated
window: 4096
classes: [normal, inner_small, inner_large, outer_small, outer_large, ball]
domains:
  1800rpm: {load: 0}
  1350rpm: {load: 3}
sampling: 35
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
  Envelope: {method: envelope, trials: 2}
  CNN: {method: cnn, trials: 1}
  CNN adapted: {method: cnn, adaptation: dsan, trials: 1}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: [1800rpm->1350rpm]
metric: balanced_accuracy
