title: Cogwheels that the classifiers have never heard
paper: resonance
origin: simulated
description: >-
  Each wheel is heard once, so none is on both sides of any split. Nothing is fitted on test data,
  and the threshold is conformal, from intact wheels of its own. A crack lowers some frequency by
  the share in the condition's name; in the damped conditions it adds loss too. The searches and the
  binary networks get 20 cracked wheels to train on, and modal gets none. The oracle reads the true
  frequencies. Below the paper scale the networks run in shift_1pct alone, the binary ones on the
  primary features and for 30 and 20 epochs, and the HMM gets 3 iterations in place of 20; those have
  _cut after their names.
output: score
specimens: ndtbench.resonance.sources:unseen_wheels
parameters:
  excitation: chirp
  severity_percent: 1
  damping: 0
  mode_scatter_percent: 0.03
  training: 100
  tuning: 20
  threshold: 39
  clean: 30
  flawed: 50
conditions:
  shift_1pct: {threshold: 99, clean: 80, flawed: 150}
  shift_0.3pct: {severity_percent: 0.3}
  shift_0.1pct: {severity_percent: 0.1}
  damped_1pct: {damping: 0.3}
  damped_0.3pct: {severity_percent: 0.3, damping: 0.3}
  wide_scatter_1pct: {mode_scatter_percent: 0.1}
  few_wheels_1pct: {training: 15}
methods:
  hmm_primary_cut:
    <<: &grouped {function: ndtcore.resonance.methods:classify, kind: published}
    parameters: &hmm
      {classifier: hmm, scaling: [none, cell], search: true, options: {iterations: 3}}
  hmm_secondary_cut: {<<: *grouped, parameters: {<<: *hmm, features: secondary}}
  svm_primary:
    <<: *grouped
    parameters: &svm {classifier: svm, scaling: [none, band, cell], search: true}
  svm_secondary: {<<: *grouped, parameters: {<<: *svm, features: secondary}}
  isolation_forest_primary:
    <<: *grouped
    parameters: &forest {classifier: isolation_forest, options: {trees: 200}}
  isolation_forest_secondary: {<<: *grouped, parameters: {<<: *forest, features: secondary}}
  autoencoder_primary:
    <<: &headline {<<: *grouped, conditions: [shift_1pct]}
    parameters: &ae {classifier: autoencoder, scaling: [cell]}
  autoencoder_secondary: {<<: *headline, parameters: {<<: *ae, features: secondary}}
  feed_forward_primary_cut:
    <<: *headline
    parameters: {classifier: feed_forward, scaling: [cell], options: {epochs: 30}}
  cnn_primary_cut:
    <<: *headline
    parameters: {classifier: cnn, scaling: [cell], options: {epochs: 20}}
  modal: {function: ndtcore.resonance.methods:modal, kind: ours}
  modal_calibrated:
    function: ndtcore.resonance.methods:modal
    kind: ours
    parameters: {pfa: 0.05}
    conditions: [shift_1pct]
  pca_residual:
    function: ndtcore.resonance.methods:classify
    kind: ours
    parameters: {classifier: pca_residual, scaling: [none, cell], search: true}
  chance: {function: ndtcore.resonance.methods:chance, kind: floor}
  oracle:
    function: ndtcore.resonance.methods:oracle
    kind: oracle
    conditions: [shift_1pct, shift_0.3pct, shift_0.1pct, wide_scatter_1pct, few_wheels_1pct]
metrics: [pod_at_pfa5, auc, pfa_at_p5]
versus: [modal]
panels:
  severity:
    function: ndtbench.figures.curves:sweep
    parameters:
      metric: pod_at_pfa5
      parameter: severity_percent
      label: Largest drop in frequency (%)
      conditions: [shift_0.1pct, shift_0.3pct, shift_1pct]
      methods: &best
        [modal, hmm_primary, hmm_primary_cut, svm_primary, isolation_forest_primary, pca_residual, oracle]
    caption: POD against the severity of a crack that adds no damping.
  damping:
    function: ndtbench.figures.curves:sweep
    parameters:
      metric: pod_at_pfa5
      parameter: damping
      label: Added loss 1 / Q (share of the drop in frequency)
      conditions: [shift_0.3pct, damped_0.3pct]
      methods: [modal, hmm_primary, hmm_primary_cut, svm_primary, isolation_forest_primary, pca_residual]
    caption: POD of a crack of 0.3%, without and with added damping.
  roc:
    function: ndtbench.figures.curves:roc
    parameters: {methods: *best}
    caption: The detectors on the primary features, beside ours.
claims: ndtbench.resonance.claims:unseen
scales:
  smoke:
    parameters: {training: 12, tuning: 5}
    conditions:
      shift_1pct: {threshold: 19, clean: 8, flawed: 8}
      shift_0.3pct: null
      shift_0.1pct: null
      damped_1pct: null
      damped_0.3pct: null
      wide_scatter_1pct: null
      few_wheels_1pct: null
    methods:
      modal_calibrated: {parameters: {pfa: 0.25}}
      autoencoder_primary: null
      autoencoder_secondary: null
      feed_forward_primary_cut: null
      cnn_primary_cut: null
    panels: {damping: null}
  paper:
    parameters: {threshold: 199, clean: 200, flawed: 300}
    conditions:
      shift_1pct: {threshold: 199, clean: 200, flawed: 300}
      damped_0.1pct: {severity_percent: 0.1, damping: 0.3}
      some_wheels_1pct: {training: 40}
      rc2_1pct: {excitation: rc2}
    methods:
      hmm_primary_cut: null
      hmm_secondary_cut: null
      hmm_primary: {<<: *grouped, parameters: &whole {<<: *hmm, options: {}}}
      hmm_secondary: {<<: *grouped, parameters: {<<: *whole, features: secondary}}
      feed_forward_primary_cut: null
      cnn_primary_cut: null
      autoencoder_primary: &full {<<: *grouped, conditions: [shift_1pct, damped_0.3pct]}
      autoencoder_secondary: *full
      feed_forward_primary: {<<: *full, parameters: &ff {classifier: feed_forward, scaling: [cell]}}
      feed_forward_secondary: {<<: *full, parameters: {<<: *ff, features: secondary}}
      cnn_primary: {<<: *full, parameters: &cnn {classifier: cnn, scaling: [cell]}}
      cnn_secondary: {<<: *full, parameters: {<<: *cnn, features: secondary}}
