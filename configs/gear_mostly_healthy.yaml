# A plant is mostly healthy. Every target here is all healthy, or has one or two rare faults.
# The recordings are the PHM Society's; read accuracy beside recall (--per-class).
dataset: gear
window: 4096
classes: [spur_1, spur_2, spur_3, spur_4, spur_5, spur_6, spur_7, spur_8]   # spur_1 is healthy
domains:
  30Hz: {speed: 30, load: high, repeat: 1}
  50Hz: {speed: 50, load: high, repeat: 1}
  healthy: &at_40hz {speed: 40, load: high, repeat: 1}
  one fault: *at_40hz
  two faults: *at_40hz
  healthy low load: {speed: 40, load: low, repeat: 1}
sampling:
  30Hz: [50, 40, 30, 20, 10, 40, 30, 20]
  50Hz: 50
  healthy: {spur_1: 60}
  one fault: {spur_1: 60, spur_3: 5}
  two faults: {spur_1: 60, spur_2: 5, spur_7: 5}
  healthy low load: {spur_1: 60}
preprocess: [fft, l2norm]
methods:
  No adaptation: {method: none}
  GFK: {method: gfk, components: 8}
  MRMI: {method: mrmi}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks:
  - 30Hz->healthy
  - 30Hz->one fault
  - 30Hz->two faults
  - 30Hz->healthy low load
  - 50Hz->healthy
  - 50Hz->one fault
  - 50Hz->two faults
  - 50Hz->healthy low load
trials: 15
seed: 0
