# From each bearing rig to each other, at CWRU's 12 kHz. All speeds and fault sizes are pooled.
window: 4096
classes: [normal, inner, outer]
domains:
  CWRU: {dataset: {name: cwru, label: fault}, size: [0, 7, 14, 21]}
  SQI-MFS: {dataset: {name: sqi-mfs, label: fault}}
  HIT: {dataset: {name: hit-rig, label: fault}}
sampling: {CWRU: 96, SQI-MFS: 90, HIT: 90}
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
tasks: all
metric: balanced_accuracy
