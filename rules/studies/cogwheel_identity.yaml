title: The paper's protocol, with an intact wheel labelled as the defective one
paper: resonance
origin: simulated
description: >-
  Each replicate is five new wheels, none of them cracked. All that sets Z05 apart is that it is
  another wheel, so an AUC above 0.5 measures identity, not damage. The untuned SVM never sees a
  label. Below the paper scale each wheel has half of its recordings.
output: score
specimens: ndtbench.resonance.sources:five_wheels
replicates: 6
parameters: {severity_percent: 0, damping: 0, thinning: 2}
conditions:
  chirp: {excitation: chirp}
methods:
  svm_primary:
    <<: &paper {function: ndtcore.resonance.methods:cross_validate, kind: published}
    parameters: &svm {classifier: svm, search: true}
  svm_secondary: {<<: *paper, parameters: {<<: *svm, features: secondary}}
  svm_untuned_primary: {<<: *paper, parameters: &untuned {classifier: svm, options: {gamma: [0], nu: [0.1]}}}
  svm_untuned_secondary: {<<: *paper, parameters: {<<: *untuned, features: secondary}}
  chance: {function: ndtcore.resonance.methods:chance, kind: floor}
metrics: [ndtbench.resonance.metrics:auc, ndtbench.resonance.metrics:bar]
panels:
  identity:
    function: ndtbench.resonance.panels:identity
    caption: One dot for each set of five intact wheels. A test of damage would give 0.5.
claims: ndtbench.resonance.claims:identity
scales:
  smoke:
    replicates: 2
    parameters: {thinning: 4}
    methods: {svm_secondary: null}
  paper:
    replicates: 20
    parameters: {thinning: 1}
    methods:
      hmm_primary_cut:
        <<: *paper
        parameters: {classifier: hmm, options: {iterations: 2, gamma_from_test: true}}
      isolation_forest_primary: {<<: *paper, parameters: {classifier: isolation_forest}}
      modal: {function: ndtcore.resonance.methods:cross_validate_modal, kind: ours}
