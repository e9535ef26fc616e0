# The TCAPLMS paper's second rig. Its recordings are private; these are Harbin Institute of
# Technology's, from the same model of rig.
dataset: sqi-mfs
window: 5000
classes: [normal, inner_2, inner_5, inner_8, outer_2, outer_5, outer_8]
domains:
  Train: {rpm: 1200}
  1200rpm: {rpm: 1200}   # the same recordings as Train, so it is cut from other stretches of them
  900rpm: {rpm: 900}
  600rpm: {rpm: 600}
sampling: {Train: 20, 1200rpm: 40, 900rpm: 40, 600rpm: 40}
preprocess: [{modwpt: {wavelet: dmey, level: 4}}, minmax]   # the raw feature set (RFS)
methods:
  WPT-SVM: {method: none, classifier: svm, preprocess: [wpt, minmax]}
  WPT-KNN: {method: none, classifier: knn, preprocess: [wpt, minmax]}
  RFS-SVM: {method: none, classifier: svm}
  RFS-LFDA-SVM: {method: lfda, classifier: svm}
  RFS-TCA-SVM: &tca {method: tca, components: 6, directions: whitened, scaling: none, classifier: svm}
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
tasks: [Train->1200rpm, Train->900rpm, Train->600rpm]
trials: 15
seed: 0
