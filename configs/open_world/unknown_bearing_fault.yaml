# The source lacks one fault location, and the target, at another speed, has them all. The right
# answer for that location is unknown.
window: 4096
classes: [normal, ball, inner, outer]
domains:
  CWRU less ball: {dataset: {name: cwru, label: fault}, size: [0, 7, 14, 21], load: 0}
  CWRU less inner: {dataset: {name: cwru, label: fault}, size: [0, 7, 14, 21], load: 0}
  CWRU less outer: {dataset: {name: cwru, label: fault}, size: [0, 7, 14, 21], load: 0}
  CWRU: {dataset: {name: cwru, label: fault}, size: [0, 7, 14, 21], load: 3}
  SQI-MFS less inner: {dataset: {name: sqi-mfs, label: fault}, rpm: 900}
  SQI-MFS less outer: {dataset: {name: sqi-mfs, label: fault}, rpm: 900}
  SQI-MFS: {dataset: {name: sqi-mfs, label: fault}, rpm: 1200}
  HIT less inner: {dataset: {name: hit-rig, label: fault}, rpm: 900}
  HIT less outer: {dataset: {name: hit-rig, label: fault}, rpm: 900}
  HIT: {dataset: {name: hit-rig, label: fault}, rpm: 1200}
sampling:
  CWRU less ball: {normal: 45, inner: 45, outer: 45}
  CWRU less inner: {normal: 45, ball: 45, outer: 45}
  CWRU less outer: {normal: 45, ball: 45, inner: 45}
  CWRU: {normal: 45, ball: 45, inner: 45, outer: 45}
  SQI-MFS less inner: {normal: 45, outer: 45}
  SQI-MFS less outer: {normal: 45, inner: 45}
  SQI-MFS: {normal: 45, inner: 45, outer: 45}
  HIT less inner: {normal: 45, outer: 45}
  HIT less outer: {normal: 45, inner: 45}
  HIT: {normal: 45, inner: 45, outer: 45}
methods:
  No adaptation: {method: none, reject: true}
  Z-score only: {method: none, reject: true, scaling: domain}
  LFDA: {method: lfda, reject: true}
  TCA: {method: tca, reject: true, components: 3}
  TJM: {method: tjm, reject: true, components: 3}
  GFK: {method: gfk, reject: true, components: 3}
  ARTL: {method: artl, reject: true}
  MRMI: {method: mrmi, reject: true}
  PSFFC-TCAPLMS: {method: tcaplms, reject: true, preprocess: [modwpt, minmax, psffc], trials: 2}
  DAFD: {method: dafd, reject: true, trials: 2}
  DANN: {method: dann, reject: true, trials: 2}
  Envelope: {method: envelope, reject: true, trials: 2}
  CNN: {method: cnn, reject: true, trials: 1}
  CNN adapted: {method: cnn, reject: true, adaptation: uan, trials: 1}
  Auto features only: {method: auto, reject: true, adapt: false}
  Auto: {method: auto, reject: true}
tasks:
  - CWRU less ball->CWRU
  - CWRU less inner->CWRU
  - CWRU less outer->CWRU
  - SQI-MFS less inner->SQI-MFS
  - SQI-MFS less outer->SQI-MFS
  - HIT less inner->HIT
  - HIT less outer->HIT
metric: h_score
