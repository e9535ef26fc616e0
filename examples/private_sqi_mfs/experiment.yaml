# The TCAPLMS paper's second rig (Section 4.2), for someone who holds its recordings.
# In manifest.csv, put your own file names and ten labels, and fill in rate_hz.
dataset: {manifest: manifest.csv}
window: 5000
domains:
  Train: {rpm: 1800}
  1800rpm: {rpm: 1800}   # the same recordings as Train, so it is cut from other stretches of them
  1200rpm: {rpm: 1200}
sampling: {Train: 20, 1800rpm: 40, 1200rpm: 40}
preprocess: [modwpt, minmax]
methods:
  RFS-SVM: {method: none, classifier: svm}
  RFS-TCAPLMS-SVM: {method: tcaplms}
  RFS-PSFFC-TCAPLMS-SVM: {method: tcaplms, preprocess: [modwpt, minmax, psffc]}
  Auto: {method: auto}
tasks: [Train->1800rpm, Train->1200rpm]
