# The MRMI paper's Table 4, its equation 23 as printed, and TJM at the same k.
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
  MRMI: {method: mrmi}
  Without MR: {method: mrmi, manifold: 0}
  Without MR and MVD: {method: mrmi, manifold: 0, variance: 0}
  Without MR, MVD and l2norm: {method: mrmi, manifold: 0, variance: 0, preprocess: [fft]}
  MRMI with KNN: {method: mrmi, classifier: knn}
  Equation 23 as printed: {method: mrmi, discrepancy: printed}
  TJM at k = 50: {method: tjm, components: 50}
  TJM at k = 50 without l2norm: {method: tjm, components: 50, preprocess: [fft]}
  Z-score only: {method: none, scaling: domain}
  No adaptation: {method: none}
tasks: all
trials: 15
seed: 0
