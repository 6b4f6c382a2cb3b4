title: Novelty detection in 21 views of speckle
paper: multiview
origin: simulated
description: >-
  Each replicate is an inspection of its own, calibrated on one pristine record. A flaw is found
  if an indication within 1.5 mm of it passes the threshold; a false alarm is a peak anywhere in a
  flaw-free record. The last three conditions break the methods' assumptions.
specimens: ndtbench.multiview.speckle_source:specimens
replicates: 8
parameters: {pixels: 48, flawed: 25, clean: 25, threshold: 15, tuning: 10}
conditions:
  general: {snr: 6.5, visible_views: 1}
  edge: {snr: 2.6, visible_views: 12}
  correlated: {snr: 4.0, visible_views: 12, shared: 0.4}
  misregistered: {snr: 3.2, visible_views: 12, misregistration_mm: 0.4}
  textured: {snr: 6.0, visible_views: 6, texture: 0.2}
methods:
  tippett: {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: fisher}}
  tippett_published:
    function: ndtcore.multiview.methods:fuse_as_published
    kind: published
    parameters: {rule: tippett}
  fisher_published:
    function: ndtcore.multiview.methods:fuse_as_published
    kind: published
    parameters: {rule: fisher}
  fisher_independent:
    function: ndtcore.multiview.methods:fuse
    kind: published
    parameters: {rule: fisher, correct_correlation: false}
    conditions: [correlated]
  best_single_view: {function: ndtcore.multiview.methods:single_view, kind: floor}
  oracle: {function: ndtcore.multiview.methods:oracle, kind: oracle, conditions: [general, edge]}
metrics: [auc, pfa_at_pod90, pod_at_pfa5, pfa_at_p5]
tables:
  sigma_errors: {function: ndtbench.multiview.noise_tables:sigma_errors, parameters: {records: 10}}
  pixel_tails:
    function: ndtbench.multiview.noise_tables:pixel_tails
    parameters: {records: 60, shared: [0, 0.2, 0.5]}
  noise_by_coverage:
    function: ndtbench.multiview.noise_tables:noise_by_coverage
    parameters: {records: 10}
panels:
  roc:
    function: ndtbench.figures.curves:roc
    caption: POD of a flaw at its place, against the share of flaw-free records with a false alarm.
  free_response:
    function: ndtbench.figures.curves:free_response
    caption: POD against the number of false calls in a flaw-free record.
  pixel_tails:
    function: ndtbench.multiview.panels:pixel_tails
    caption: >-
      Pixel p-values in fresh flaw-free records. With correlated views, Fisher's rule is far too
      confident until the correlation is measured on the pristine record.
  fused:
    function: ndtbench.multiview.panels:fused
    parameters: {conditions: [general, edge]}
    caption: The first flawed record of two conditions. The ring marks the flaw.
claims: ndtbench.multiview.claims:novelty
speed: ndtbench.multiview.speed:imaging
scales:
  smoke:
    replicates: 1
    parameters: {flawed: 8, clean: 8, threshold: 8, tuning: 4}
    conditions: {correlated: null, misregistered: null, textured: null}
    tables:
      sigma_errors: {parameters: {records: 3}}
      pixel_tails: {parameters: {records: 4}}
  paper:
    replicates: 20
    parameters: {pixels: 100, flawed: 50, clean: 50, threshold: 25, tuning: 20}
    tables:
      sigma_errors: {parameters: {records: 50}}
      pixel_tails: {parameters: {records: 500}}
