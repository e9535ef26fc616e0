# The MRMI paper's Table 3, on its Table 2 sampling.
dataset: cwru
window: 1200
classes: [normal, ball_007, ball_014, ball_021, inner_007, inner_014, inner_021, outer_007, outer_014, outer_021]
domains:
  A: {load: 0}
  B: {load: 1}
  C: {load: 2}
  D: {load: 3}
sampling:
  A: [100, 30, 20, 10, 30, 20, 10, 30, 20, 10]
  B: [100, 10, 15, 10, 10, 15, 10, 10, 15, 10]
  C: [100, 50, 50, 50, 30, 30, 30, 20, 20, 20]
  D: 100
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  Z-score only: {method: none, scaling: domain}
  DAFD: {method: dafd}
  GFK: {method: gfk}
  TJM: {method: tjm}
  ARTL: {method: artl}
  DANN: {method: dann}
  MRMI: {method: mrmi, components: 50, ridge: 1, manifold: 10}
tasks: all
trials: 15
seed: 0
