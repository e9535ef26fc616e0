# Learn where the fault is from two sizes at CWRU's fan end, and name the third, so that no
# physical bearing is on both sides. All loads and outer-race positions are pooled.
dataset: {name: cwru-extended, label: fault}
window: 4096
classes: [ball, inner, outer]
domains:
  7mil: {end: fan, size: 7}
  14mil: {end: fan, size: 14}
  21mil: {end: fan, size: 21}
sampling: 80
methods:
  No adaptation: {method: none}
  Z-score only: {method: none, scaling: domain}
  LFDA: {method: lfda}
  TCA: {method: tca, components: 3}
  TJM: {method: tjm, components: 3}
  GFK: {method: gfk, components: 3}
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
tasks: leave-one-out
metric: balanced_accuracy
