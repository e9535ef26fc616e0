# The deep baselines on the draws of cwru_imbalanced. The CNN rows need the extra `deep`.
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
methods:
  CNN: {method: cnn}
  AdaBN: {method: cnn, adaptation: adabn}
  MK-MMD: {method: cnn, adaptation: mkmmd}
  JMMD: {method: cnn, adaptation: jmmd}
  CORAL: {method: cnn, adaptation: coral}
  DANN: {method: cnn, adaptation: dann}
  CDAN: {method: cnn, adaptation: cdan}
  DSAN: {method: cnn, adaptation: dsan}
  MCD: {method: cnn, adaptation: mcd}
  MRMI: {method: mrmi}
  Auto: {method: auto}
tasks: all
trials: 1
seed: 0
