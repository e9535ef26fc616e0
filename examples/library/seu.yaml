# Southeast University's gearbox, between its two settings of speed and load. Every gear fault has
# the fault_type "gear", so the labels come from fault_detail, in which "none" is healthy.
#
# This config has not been run. Its names were checked against the definition of the dataset in
# bearing-datasets 0.3. Build the data first (a download of 1.6 GB):
#   bearing-datasets build seu
dataset: {library: seu, channel: planetary_x, label: fault_detail}
window: 2048
classes:
  normal: [none]
  chipped: [gear chipped tooth]
  missing: [gear missing tooth]
  root: [gear root crack]
  surface: [gear surface wear]
domains:
  20Hz: {subset: gearset, operating_condition: 20Hz_0V}
  30Hz: {subset: gearset, operating_condition: 30Hz_2V}
sampling: 100
methods:
  No adaptation: {method: none}
  MRMI: {method: mrmi}
  Auto: {method: auto}
tasks: all
