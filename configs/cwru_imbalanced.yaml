# The MRMI paper's Table 3, on its Table 2 sampling. Each baseline has the settings that
# averaged best in cwru_search, judged on target labels as in the paper; MRMI has the paper's.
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
  DAFD: {method: dafd, matching: 0.1, learning_rate: 0.0003, scaling: domain}
  GFK: {method: gfk, components: 10}
  TJM: {method: tjm, components: 10, ridge: 1}
  ARTL: {method: artl, matching: 1, manifold: 1, ridge: 1}
  DANN: {method: dann, adversary: 0.03, learning_rate: 0.003}
  MRMI: {method: mrmi, components: 50, ridge: 1, manifold: 10}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: all
trials: 15
seed: 0
