# Bearing faults across speeds, on Harbin Institute of Technology's SpectraQuest rig.
dataset: sqi-mfs
window: 5000
classes: [normal, inner_2, inner_5, inner_8, outer_2, outer_5, outer_8]
domains:
  600rpm: {rpm: 600}
  900rpm: {rpm: 900}
  1200rpm: {rpm: 1200}
sampling:
  600rpm: [50, 40, 30, 20, 10, 40, 30]
  900rpm: [50, 15, 10, 15, 10, 15, 10]
  1200rpm: 50
methods:
  No adaptation: {method: none}
  Z-score only: {method: none, scaling: domain}
  LFDA: {method: lfda}
  TCA: {method: tca, components: 7}
  TJM: {method: tjm, components: 7}
  GFK: {method: gfk, components: 7}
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
