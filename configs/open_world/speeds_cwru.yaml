# CWRU's fastest and slowest conditions, 4% apart, sampled as in cwru_imbalanced.
dataset: cwru
window: 1200
classes: [normal, ball_007, ball_014, ball_021, inner_007, inner_014, inner_021, outer_007, outer_014, outer_021]
domains:
  1797rpm: {load: 0}
  1730rpm: {load: 3}
sampling:
  1797rpm: [100, 30, 20, 10, 30, 20, 10, 30, 20, 10]
  1730rpm: 50
methods:
  No adaptation: {method: none}
  Z-score only: {method: none, scaling: domain}
  LFDA: {method: lfda}
  TCA: {method: tca, components: 10}
  TJM: {method: tjm, components: 10}
  GFK: {method: gfk, components: 10}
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
tasks: all
metric: balanced_accuracy
