# From one rig to another: CWRU teaches, and Harbin Institute of Technology's recordings are named.
# Both rigs have 6205 bearings. Everything is brought to CWRU's 12 kHz.
window: 4096
classes:
  normal: [normal]
  inner: [inner_007, inner_014, inner_021, inner_2, inner_5, inner_8]
  outer: [outer_007, outer_014, outer_021, outer_2, outer_5, outer_8]
domains:
  CWRU: {dataset: cwru}
  600rpm: {dataset: sqi-mfs, rpm: 600}
  900rpm: {dataset: sqi-mfs, rpm: 900}
  1200rpm: {dataset: sqi-mfs, rpm: 1200}
sampling: {CWRU: 96, 600rpm: 30, 900rpm: 30, 1200rpm: 30}
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  GFK: {method: gfk, components: 3}
  MRMI: {method: mrmi}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: [CWRU->600rpm, CWRU->900rpm, CWRU->1200rpm]
trials: 15
seed: 0
