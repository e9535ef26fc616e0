# The TCAPLMS paper's first rig: every model of its Section 4.1.
dataset: cwru
window: 2000
classes: [normal, ball_007, ball_014, ball_021, ball_028, inner_007, inner_014, inner_021, inner_028, outer_007, outer_014, outer_021]
domains:
  Train: {load: 2}
  2hp: {load: 2}   # the same recordings as Train, so it is cut from other stretches of them
  3hp: {load: 3}
sampling: {Train: 20, 2hp: 40, 3hp: 40}
preprocess: [{modwpt: {wavelet: dmey, level: 4}}, minmax]   # the raw feature set (RFS)
methods:
  WPT-SVM: {method: none, classifier: svm, preprocess: [wpt, minmax]}
  WPT-KNN: {method: none, classifier: knn, preprocess: [wpt, minmax]}
  RFS-SVM: {method: none, classifier: svm}
  RFS-LFDA-SVM: {method: lfda, classifier: svm}
  RFS-TCA-SVM: &tca {method: tca, components: 11, directions: whitened, scaling: none, classifier: svm}
  RFS-TCAPLMS-SVM: {method: tcaplms, classifier: svm}
  RFS-KNN: {method: none, classifier: knn}
  RFS-LFDA-KNN: {method: lfda, classifier: knn}
  RFS-TCA-KNN: {<<: *tca, classifier: knn}
  RFS-TCAPLMS-KNN: {method: tcaplms, classifier: knn}
  RFS-PSFFC-SVM: {method: none, classifier: svm, preprocess: &psffc [modwpt, minmax, {psffc: {features: 80}}]}
  RFS-PSFFC-LFDA-SVM: {method: lfda, classifier: svm, preprocess: *psffc}
  RFS-PSFFC-TCA-SVM: {<<: *tca, preprocess: *psffc}
  RFS-PSFFC-TCAPLMS-SVM: {method: tcaplms, classifier: svm, preprocess: *psffc}
  RFS-PSFFC-KNN: {method: none, classifier: knn, preprocess: *psffc}
  RFS-PSFFC-LFDA-KNN: {method: lfda, classifier: knn, preprocess: *psffc}
  RFS-PSFFC-TCA-KNN: {<<: *tca, classifier: knn, preprocess: *psffc}
  RFS-PSFFC-TCAPLMS-KNN: {method: tcaplms, classifier: knn, preprocess: *psffc}
  Auto features only: {method: auto, adapt: false}
  Auto: {method: auto}
tasks: [Train->2hp, Train->3hp]
trials: 15
seed: 0
