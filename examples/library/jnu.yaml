# Jiangnan University's roller bearing, from each speed to every other.
#
# This config has not been run. Its names were checked against the definition of the dataset in
# bearing-datasets 0.3. Build the data first (a download of 80 MB):
#   bearing-datasets build jnu
dataset: {library: jnu}
window: 4096
classes: [normal, inner, outer, rolling_element]
domains:
  600rpm: {speed_rpm: 600}
  800rpm: {speed_rpm: 800}
  1000rpm: {speed_rpm: 1000}
sampling: 100
methods:
  No adaptation: {method: none}
  MRMI: {method: mrmi}
  Auto: {method: auto}
tasks: all
