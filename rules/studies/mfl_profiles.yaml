title: Depth profiles from flux leakage
paper: mfl
origin: simulated
description: >-
  One defect at a random place in each record of 100 samples, with 1% noise and a lift-off that
  is off by up to 20%. Only the methods that end in _both see the normal field. The last four
  conditions test on a lift-off or on shapes that training did not have.
output: profile
specimens: ndtbench.mfl.sources:random_defects
parameters: {train: 230, test: 60, noise: 0.01, lift_off_error: 0.2}
conditions:
  fe_slots: {physics: fe, shapes: [slots]}
  fe_irregular: {physics: fe, shapes: [irregular]}
  fe_off_grid: {physics: fe, shapes: [off_grid_slots]}
  fe_noisy: {physics: fe, shapes: [irregular], noise: 0.05}
  dipole_slots: {physics: dipole, shapes: [slots]}
  dipole_irregular: {physics: dipole, shapes: [irregular]}
  dipole_exact: {physics: dipole, shapes: [irregular], noise: 0, lift_off_error: 0}
  dipole_gain: {physics: dipole, shapes: [slots], gain_error: 0.2}
  fe_lifted: {physics: fe, shapes: [slots], test_lift_off_mm: 4.5}
  fe_slots_to_irregular: {physics: fe, shapes: [slots], test_shapes: [irregular]}
  fe_irregular_to_slots: {physics: fe, shapes: [irregular], test_shapes: [slots]}
  fe_sloped_and_pitted: {physics: fe, shapes: [slots, irregular], test_shapes: [sloped, pitted]}
methods:
  mapa: {function: ndtcore.mfl.methods:adaptive_filter, kind: published}
  mapa_tuned: {function: ndtcore.mfl.methods:adaptive_filter, kind: published, parameters: {tune: true}}
  mapa_extended:
    function: ndtcore.mfl.methods:adaptive_filter
    kind: published
    parameters: {tune: true, past: 16, future: 16, powers: 3, bias: true, clip: true}
    conditions: [fe_slots, fe_irregular]
  dipole_inversion:
    function: ndtcore.mfl.methods:dipole_inversion
    kind: published
    conditions:
      [fe_slots, fe_irregular, dipole_slots, dipole_irregular, dipole_exact, fe_slots_to_irregular,
       fe_irregular_to_slots]
  wide_ridge: {function: ndtcore.mfl.methods:wide_ridge, kind: ours}
  kernel_ridge: {function: ndtcore.mfl.methods:kernel_ridge, kind: ours}
  wide_ridge_both: {function: ndtcore.mfl.methods:wide_ridge, kind: ours, parameters: {both: true}}
  kernel_ridge_both:
    function: ndtcore.mfl.methods:kernel_ridge
    kind: ours
    parameters: {both: true}
    conditions: [fe_slots, fe_irregular, fe_noisy]
  zero: {function: ndtcore.mfl.methods:zero, kind: floor}
  oracle: {function: ndtcore.mfl.methods:oracle, kind: oracle, conditions: [dipole_slots, dipole_gain]}
metrics: [rmse_cm, ndtbench.mfl.metrics:defect_rmse_cm, ndtbench.mfl.metrics:peak_error_cm]
tables:
  peak_coverage:
    function: ndtbench.mfl.coverage_tables:peak_coverage
    parameters:
      {shapes: [slots, irregular], methods: [kernel_ridge, wide_ridge], defects: 300, splits: 3,
       physics: fe, noise: 0.01, lift_off_error: 0.2, zero_error: 0.1}
panels:
  profiles:
    function: ndtbench.mfl.panels:profiles
    parameters:
      records: [0, 1]
      methods: [mapa_tuned, wide_ridge, kernel_ridge]
      conditions: [fe_slots, fe_irregular, fe_sloped_and_pitted]
    caption: The first two test records of three conditions.
  peak_coverage:
    function: ndtbench.mfl.panels:coverage
    caption: >-
      The 90% interval on peak depth, by the shapes trained on and tested on. It is calibrated
      only for defects like those in training.
scales:
  smoke:
    parameters: {train: 15, test: 5}
    conditions:
      {fe_off_grid: null, fe_noisy: null, dipole_slots: null, dipole_irregular: null,
       dipole_exact: null, dipole_gain: null, fe_lifted: null, fe_slots_to_irregular: null,
       fe_irregular_to_slots: null, fe_sloped_and_pitted: null}
    tables:
      peak_coverage: {parameters: {shapes: [slots], defects: 24, splits: 2, physics: dipole}}
  paper:
    replicates: 8
    parameters: {test: 100}
    methods:
      dipole_inversion: {conditions: null}
      kernel_ridge_both: {conditions: null}
    tables:
      peak_coverage: {parameters: {defects: 3000, splits: 10}}
