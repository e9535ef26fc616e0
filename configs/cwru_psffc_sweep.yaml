# The TCAPLMS paper's curves over the number of selected features and of dimensions.
dataset: cwru
window: 2000
classes: [normal, ball_007, ball_014, ball_021, ball_028, inner_007, inner_014, inner_021, inner_028, outer_007, outer_014, outer_021]
domains:
  Train: {load: 2}
  2hp: {load: 2}   # the same recordings as Train, so it is cut from other stretches of them
  3hp: {load: 3}
sampling: {Train: 20, 2hp: 40, 3hp: 40}
preprocess: [modwpt, minmax, psffc]
methods:
  PSFFC-SVM: &by_features
    method: none
    classifier: svm
    grid: {psffc.features: [10, 20, 40, 60, 80, 100, 120, 140, 160, 192]}
    select: all
  PSFFC-LFDA-SVM: {<<: *by_features, method: lfda}
  PSFFC-TCA-SVM: {<<: *by_features, method: tca, directions: whitened, scaling: none}
  PSFFC-TCAPLMS-SVM: {<<: *by_features, method: tcaplms}
  PSFFC-KNN: {<<: *by_features, classifier: knn}
  PSFFC-TCAPLMS-KNN: {<<: *by_features, method: tcaplms, classifier: knn}
  LFDA-SVM: &by_dimensions
    method: lfda
    classifier: svm
    grid: {components: [2, 3, 5, 7, 9, 11, 15, 20]}
    select: all
  TCA-SVM: {<<: *by_dimensions, method: tca, directions: whitened, scaling: none}
  TCAPLMS-SVM: {<<: *by_dimensions, method: tcaplms}
tasks: [Train->2hp, Train->3hp]
trials: 5
seed: 0
