title: A library of 49 defects, at one pixel
paper: multiview
origin: simulated
description: >-
  Section 3c. The ray model gives each defect's 21 amplitudes at the centre of the region, and the
  noise levels are those of our simulated copper; the paper's geometry and levels are not published.
  SNR is the norm over views that nine tenths of the defects exceed. Mismatch is a random error in
  each view, and mismatch_3db has the SNR at which the multiple matched filter's PFA is near 0.01.
  The methods named _trimmed leave out the faintest fifth of the library, which is their best setting.
output: score
files: {setup: $RULES/setups/copper_immersion.yaml}
specimens: ndtbench.multiview.pixel_source:specimens
parameters:
  noise_db: &noise
    [0, 4.3, 1.7, 4.3, 0.3, 5, 11.3, 4.6, 11.1, 1.7, 8.6, 3.3, 1.7, -0.9, 0.5, 6.3, -0.2, 4.6, 2.3, -1.3, 6.5]
  per_defect: 50
  clean: 2500
conditions:
  exact_low: {snr: 2.5}
  exact: {snr: 4}
  mismatch_low: {snr: 2.5, error_db: 3}
  mismatch_middle: {snr: 4, error_db: 3}
  mismatch_3db: {snr: 5.15, error_db: 3, per_defect: 200, clean: 20000}
  unlisted: {snr: 4, error_db: 6, flaws: between}
  wrong_library: {snr: 4, error_db: 3, flaws: shuffled}
methods:
  tippett: {function: &fuse ndtcore.multiview.pixel_methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: *fuse, kind: published, parameters: {rule: fisher}}
  mean_best_view: {function: *fuse, kind: floor, parameters: {rule: mean_best_view}}
  multiple_best_view: {function: *fuse, kind: published, parameters: {rule: multiple_best_view}}
  multiple_matched_filter: {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter}}
  matched_filter_exact:
    {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, exact: true}, conditions: [exact, mismatch_3db]}
  best_view_trimmed: {function: *fuse, kind: published, parameters: {rule: multiple_best_view, weakest: 0.2}}
  matched_filter_trimmed: {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, weakest: 0.2}}
  likelihood_mixture: {function: *fuse, kind: ours, parameters: {rule: likelihood_mixture}}
  oracle: {function: ndtcore.multiview.pixel_methods:oracle, kind: oracle}
metrics: [pfa_at_pod90, auc]
tables:
  defects:
    function: ndtbench.multiview.library_tables:defect_table
    parameters: {noise_db: *noise, snr: 2.5, per_defect: 400, clean: 9800}
  pruning:
    function: ndtbench.multiview.library_tables:pruning_table
    parameters: {noise_db: *noise, snr: 4, per_defect: 100}
panels:
  roc:
    function: ndtbench.figures.curves:roc
    parameters: {conditions: [exact_low, mismatch_3db, wrong_library]}
    caption: As the paper's Fig. 3a.
  defects:
    function: ndtbench.multiview.library_panels:library_defects
    caption: >-
      As Fig. 3b, with exact E and an SNR of 2.5. The methods best_view and matched_filter are
      tuned to the one defect shown.
  snr:
    function: ndtbench.figures.curves:sweep
    parameters:
      metric: pfa_at_pod90
      parameter: snr
      label: SNR of the weakest tenth (ratio)
      conditions: [mismatch_low, mismatch_middle, mismatch_3db]
      log: true
    caption: With 3 dB of error in each view.
claims: ndtbench.multiview.library_claims:library
speed: ndtbench.multiview.speed:library
scales:
  smoke:
    parameters: {per_defect: 4, clean: 200}
    conditions:
      {exact: null, mismatch_low: null, mismatch_middle: null, unlisted: null, wrong_library: null, mismatch_3db: {per_defect: 4, clean: 200}}
    methods: {matched_filter_exact: {conditions: [mismatch_3db]}}
    tables:
      defects: {parameters: {per_defect: 20, clean: 200}}
      pruning: {parameters: {per_defect: 4}}
  paper:
    parameters: {per_defect: 200, clean: 9800}
    conditions: {mismatch_3db: {per_defect: 400, clean: 60000}}
