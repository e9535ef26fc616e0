# Learn where the fault is from two fault sizes and test on the third, so that no physical bearing
# is on both sides. All four loads are pooled; the dataset knows its bearing's fault orders.
dataset: cwru
window: 4096
classes:
  ball: [ball_007, ball_014, ball_021]
  inner: [inner_007, inner_014, inner_021]
  outer: [outer_007, outer_014, outer_021]
domains:
  7mil: {size: 7}
  14mil: {size: 14}
  21mil: {size: 21}
sampling: 80
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  GFK: {method: gfk, components: 3}
  MRMI: {method: mrmi}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: [14mil+21mil->7mil, 7mil+21mil->14mil, 7mil+14mil->21mil]
trials: 15
seed: 0
