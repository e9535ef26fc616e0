# Three conditions of the spur gearbox teach, and no method sees the fourth before naming it.
dataset: gear
window: 4096
classes: [spur_1, spur_2, spur_3, spur_4, spur_5, spur_6, spur_7, spur_8]   # spur_1 is healthy
domains:
  30Hz: {speed: 30, load: high, repeat: 1}
  40Hz: {speed: 40, load: high, repeat: 1}
  50Hz: {speed: 50, load: high, repeat: 1}
  low load: {speed: 40, load: low, repeat: 1}
sampling: 25
target: unseen
preprocess: [fft, standardise]
methods:
  No adaptation: {method: none}
  LFDA: {method: lfda}
  CNN: {method: cnn, trials: 1}
  CNN adapted: {method: cnn, adaptation: groupdro, trials: 1}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: leave-one-out
metric: balanced_accuracy
