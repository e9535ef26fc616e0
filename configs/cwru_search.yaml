# The search behind the settings of cwru_imbalanced: twelve grid points for every method.
# Each is chosen per trial without target labels, and again with them (oracle), from the same fits.
# See every point with: faultda table results/cwru_search --every-point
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
  DAFD: &dafd
    method: dafd
    grid: {matching: [0.1, 1, 10], learning_rate: [0.0003, 0.003], scaling: [none, domain]}
  DAFD (oracle): {<<: *dafd, select: oracle}
  GFK: &gfk
    method: gfk
    grid: {components: [5, 10, 20, 30, 50, 100], scaling: [none, domain]}
  GFK (oracle): {<<: *gfk, select: oracle}
  TJM: &tjm
    method: tjm
    grid: {components: [10, 20, 50, 100], ridge: [0.1, 1, 10]}
  TJM (oracle): {<<: *tjm, select: oracle}
  ARTL: &artl
    method: artl
    grid: {matching: [1, 10], manifold: [0.1, 1, 10], ridge: [0.1, 1]}
  ARTL (oracle): {<<: *artl, select: oracle}
  DANN: &dann
    method: dann
    grid: {adversary: [0.003, 0.01, 0.03, 0.1], learning_rate: [0.001, 0.003, 0.01]}
  DANN (oracle): {<<: *dann, select: oracle}
  MRMI: &mrmi
    method: mrmi
    grid: {components: [10, 20, 50, 100], ridge: [0.1, 1, 10]}
  MRMI (oracle): {<<: *mrmi, select: oracle}
tasks: all
trials: 2
seed: 1   # not the draws that cwru_imbalanced is scored on
