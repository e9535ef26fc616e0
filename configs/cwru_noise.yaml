# Clean sources, and white noise on the target alone.
dataset: cwru
window: 1200
classes: [normal, ball_007, ball_014, ball_021, inner_007, inner_014, inner_021, outer_007, outer_014, outer_021]
domains:
  A: {load: 0}
  D: {load: 3}
  C: {load: 2}
sampling:
  A: [100, 30, 20, 10, 30, 20, 10, 30, 20, 10]
  D: 100
  C: [100, 50, 50, 50, 30, 30, 30, 20, 20, 20]
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  GFK: {method: gfk, components: 10}
  MRMI: {method: mrmi}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: [A->C, D->C]
vary: {domains.C.snr_db: [-4, -2, 0, 2, 4, 6, 8, 10]}
trials: 15
seed: 0
