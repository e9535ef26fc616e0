# The source, at 40 Hz, lacks one faulty case of the spur gearbox. The right answer for it is unknown.
dataset: gear
window: 4096
classes: [spur_1, spur_2, spur_3, spur_4, spur_5, spur_6, spur_7, spur_8]   # spur_1 is healthy
domains:
  30Hz: {speed: 30, load: high, repeat: 1}
  50Hz: {speed: 50, load: high, repeat: 1}
  less 2: &at_40hz {speed: 40, load: high, repeat: 1}
  less 3: *at_40hz
  less 4: *at_40hz
  less 5: *at_40hz
  less 6: *at_40hz
  less 7: *at_40hz
  less 8: *at_40hz
sampling:
  30Hz: 30
  50Hz: 30
  less 2: {spur_2: 0, others: 30}
  less 3: {spur_3: 0, others: 30}
  less 4: {spur_4: 0, others: 30}
  less 5: {spur_5: 0, others: 30}
  less 6: {spur_6: 0, others: 30}
  less 7: {spur_7: 0, others: 30}
  less 8: {spur_8: 0, others: 30}
methods:
  No adaptation: {method: none, reject: true}
  Z-score only: {method: none, reject: true, scaling: domain}
  LFDA: {method: lfda, reject: true}
  TCA: {method: tca, reject: true, components: 7}
  TJM: {method: tjm, reject: true, components: 7}
  GFK: {method: gfk, reject: true, components: 7}
  ARTL: {method: artl, reject: true}
  MRMI: {method: mrmi, reject: true}
  PSFFC-TCAPLMS: {method: tcaplms, reject: true, preprocess: [modwpt, minmax, psffc], trials: 2}
  DAFD: {method: dafd, reject: true, trials: 2}
  DANN: {method: dann, reject: true, trials: 2}
  CNN: {method: cnn, reject: true, trials: 1}
  CNN adapted: {method: cnn, reject: true, adaptation: uan, trials: 1}
  Auto features only: {method: auto, reject: true, adapt: false}
  Auto: {method: auto, reject: true}
tasks:
  - less 2->30Hz
  - less 3->50Hz
  - less 4->30Hz
  - less 5->50Hz
  - less 6->30Hz
  - less 7->50Hz
  - less 8->30Hz
metric: h_score
