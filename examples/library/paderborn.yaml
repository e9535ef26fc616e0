# Paderborn University's bearings: learn from artificial damage, and name real damage.
# No physical bearing is on both sides.
#
# This config has not been run. Its names were checked against the definition of the dataset in
# bearing-datasets 0.3. Build the data first (a download of 5.4 GB, licensed CC BY-NC 4.0):
#   bearing-datasets build paderborn
dataset: {library: paderborn, channel: vibration}
window: 8192
classes: [normal, inner, outer]
domains:
  artificial:
    operating_condition: N15_M07_F10
    bearing_id: [K001, K002, K003, KA01, KA05, KA07, KI01, KI05, KI07]
  real:
    operating_condition: N15_M07_F10
    bearing_id: [K004, K005, K006, KA04, KA15, KA16, KA22, KA30, KI14, KI16, KI17, KI18, KI21]
sampling: 200
methods:
  No adaptation: {method: none}
  MRMI: {method: mrmi}
  Auto: {method: auto}
tasks: [artificial->real]
