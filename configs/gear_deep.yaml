# The deep baselines on the six helical cases of the PHM Society's 2009 gearbox, across speeds,
# with the UDTL benchmark's window. The CNN rows need the extra `deep`.
dataset: gear
window: 1024
classes: [helical_1, helical_2, helical_3, helical_4, helical_5, helical_6]   # helical_1 is healthy
domains:
  A: {speed: 30, load: high, repeat: 1}
  B: {speed: 40, load: high, repeat: 1}
  C: {speed: 50, load: high, repeat: 1}
sampling: 200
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
trials: 2
seed: 0
