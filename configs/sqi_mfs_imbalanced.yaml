# Bearing faults across speeds, on Harbin Institute of Technology's SpectraQuest recordings.
dataset: sqi-mfs
window: 5000
classes: [normal, inner_2, inner_5, inner_8, outer_2, outer_5, outer_8]
domains:
  A: {rpm: 600}
  B: {rpm: 900}
  C: {rpm: 1200}
sampling:
  A: [50, 40, 30, 20, 10, 40, 30]
  B: [50, 15, 10, 15, 10, 15, 10]
  C: 50
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  Z-score only: {method: none, scaling: domain}
  DAFD: {method: dafd}
  GFK: {method: gfk, components: 7}   # as many as the classes, which is what won in cwru_search
  TJM: {method: tjm, components: 7}
  ARTL: {method: artl}
  DANN: {method: dann}
  MRMI: {method: mrmi}
  PSFFC-TCAPLMS: {method: tcaplms, preprocess: [modwpt, minmax, psffc]}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: all
trials: 15
seed: 0
