title: The paper's five cogwheels, under its protocol
paper: resonance
origin: simulated
description: >-
  Recordings of four intact wheels and one cracked one, in five folds that ignore which wheel is
  which, with the threshold set on the test scores. Below the paper scale the networks run in one
  cell of the six, for 3 epochs, and the HMM gets 2 iterations in place of 20; their names end in
  _cut. The paper scale adds chirp_intact_z05, in which the same Z05 has no crack.
output: score
specimens: ndtbench.resonance.sources:five_wheels
parameters: {severity_percent: 1, damping: 0.3, wheel_seed: 0}
conditions:
  chirp: {excitation: chirp}
  rc2: {excitation: rc2}
  sinc: {excitation: sinc}
methods:
  hmm_primary_cut:
    <<: &paper {function: ndtcore.resonance.methods:cross_validate, kind: published}
    parameters: &hmm {classifier: hmm, options: {iterations: 2, gamma_from_test: true}}
  hmm_secondary_cut: {<<: *paper, parameters: {<<: *hmm, features: secondary}}
  svm_primary: {<<: *paper, parameters: &svm {classifier: svm, search: true}}
  svm_secondary: {<<: *paper, parameters: {<<: *svm, features: secondary}}
  isolation_forest_primary: {<<: *paper, parameters: &forest {classifier: isolation_forest}}
  isolation_forest_secondary: {<<: *paper, parameters: {<<: *forest, features: secondary}}
  autoencoder_primary_cut:
    <<: *paper
    parameters: {classifier: autoencoder, scaling: [cell], options: {epochs: 3}}
    conditions: [chirp]
  feed_forward_primary_cut:
    <<: *paper
    parameters: {classifier: feed_forward, scaling: [cell], options: {epochs: 3}}
    conditions: [chirp]
  cnn_primary_cut:
    <<: *paper
    parameters: {classifier: cnn, scaling: [cell], options: {epochs: 3}}
    conditions: [chirp]
  modal:
    function: ndtcore.resonance.methods:cross_validate_modal
    kind: ours
    conditions: [chirp]
  chance: {function: ndtcore.resonance.methods:chance, kind: floor}
metrics:
  - ndtbench.resonance.metrics:bar
  - ndtbench.resonance.metrics:mcc
  - ndtbench.resonance.metrics:auc
  - ndtbench.resonance.metrics:margin
tables:
  from_counts: ndtbench.resonance.published:from_counts
  architectures: ndtbench.resonance.network_tables:architectures
panels:
  tables_5_to_7:
    function: ndtbench.resonance.panels:tables
    caption: The paper's Tables 5 to 7 on simulated wheels. A star marks a classifier cut short.
  figure_2:
    function: ndtbench.resonance.panels:features
    parameters: {condition: chirp}
    caption: An intact and a cracked wheel's answer to the chirp, and its features, as in Fig. 2.
  figure_7:
    function: ndtbench.resonance.panels:histograms
    parameters: {condition: chirp}
    caption: The detectors' scores for the chirp, as in Fig. 7.
  figure_8:
    function: ndtbench.resonance.panels:histograms
    parameters: {condition: rc2}
    caption: The detectors' scores for the RC2 impulse, as in Fig. 8.
  figure_9:
    function: ndtbench.resonance.panels:histograms
    parameters: {condition: sinc}
    caption: The detectors' scores for the sinc, as in Fig. 9.
claims: ndtbench.resonance.claims:paper
speed: ndtbench.resonance.speed:features_and_scoring
scales:
  smoke:
    parameters: {thinning: 4}
    conditions: {rc2: null, sinc: null}
    methods:
      hmm_secondary_cut: null
      isolation_forest_primary: null
      isolation_forest_secondary: null
      autoencoder_primary_cut: null
      feed_forward_primary_cut: null
      cnn_primary_cut: null
      modal: null
    panels: {figure_8: null, figure_9: null}
  paper:
    conditions:
      chirp_intact_z05: {excitation: chirp, severity_percent: 0}
    methods:
      hmm_primary_cut: null
      hmm_secondary_cut: null
      hmm_primary: {<<: *paper, parameters: &whole {classifier: hmm, options: {gamma_from_test: true}}}
      hmm_secondary: {<<: *paper, parameters: {<<: *whole, features: secondary}}
      autoencoder_primary_cut: null
      feed_forward_primary_cut: null
      cnn_primary_cut: null
      autoencoder_primary: {<<: *paper, parameters: &ae {classifier: autoencoder, scaling: [cell]}}
      feed_forward_primary: {<<: *paper, parameters: &ff {classifier: feed_forward, scaling: [cell]}}
      cnn_primary: {<<: *paper, parameters: &cnn {classifier: cnn, scaling: [cell]}}
      autoencoder_secondary:
        <<: &cells {<<: *paper, conditions: [chirp, rc2, sinc]}
        parameters: {<<: *ae, features: secondary}
      feed_forward_secondary: {<<: *cells, parameters: {<<: *ff, features: secondary}}
      cnn_secondary: {<<: *cells, parameters: {<<: *cnn, features: secondary}}
      modal: {conditions: null}
    tables:
      stopping:
        function: ndtbench.resonance.network_tables:stopping
        parameters: {excitation: chirp, severity_percent: 1, damping: 0.3, wheel_seed: 0}
