# Two speeds teach, and the third is named; on the PHM Society's gearbox, sampled as in gear_full.
dataset: gear
window: 4096
classes: [spur_1, spur_2, spur_3, spur_4, spur_5, spur_6, spur_7, spur_8]   # spur_1 is healthy
domains:
  A: {speed: 30, load: high, repeat: 1}
  B: {speed: 40, load: high, repeat: 1}
  C: {speed: 50, load: high, repeat: 1}
sampling:
  A: [50, 40, 30, 20, 10, 40, 30, 20]
  B: [50, 15, 10, 15, 10, 15, 10, 15]
  C: 50
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  GFK: {method: gfk, components: 8}
  MRMI: {method: mrmi}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: [B+C->A, A+C->B, A+B->C]
trials: 15
seed: 0
