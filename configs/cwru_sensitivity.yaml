# The MRMI paper's Figure 7: k, λ and γ, one at a time.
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
  k: {method: mrmi, grid: {components: [10, 20, 30, 40, 50, 60, 70, 80, 90, 100]}, select: all}
  λ: {method: mrmi, grid: {ridge: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}, select: all}
  γ: {method: mrmi, grid: {manifold: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}, select: all}
tasks: [A->D, B->A, C->B]
trials: 5
seed: 0
