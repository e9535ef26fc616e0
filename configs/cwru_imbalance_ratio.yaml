# Ever fewer windows of each fault in the source, against 100 healthy ones. Targets stay alike.
dataset: cwru
window: 1200
classes: [normal, ball_007, ball_014, ball_021, inner_007, inner_014, inner_021, outer_007, outer_014, outer_021]
domains:
  A: {load: 0}
  B: {load: 1}
  D: {load: 3}
sampling:
  A: {normal: 100, others: 100}
  B: 50
  D: 50
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  GFK: {method: gfk, components: 10}
  MRMI: {method: mrmi}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: [A->B, A->D]
vary:
  sampling.A.others: {"1:1": 100, "2:1": 50, "5:1": 20, "10:1": 10, "20:1": 5}
trials: 15
seed: 0
