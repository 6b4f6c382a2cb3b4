title: The ten slots of the paper's Table 2
paper: mfl
origin: simulated
description: >-
  230 slots to train on and ten to test, in records of 100 samples with no noise. Finite elements
  stand for the paper's ANSYS data. The leaderboard has one order of training; the claims use the
  median over many.
output: profile
specimens: ndtbench.mfl.sources:table_2
conditions:
  dipole: {physics: dipole}
  fe: {physics: fe}
methods:
  mapa: {function: ndtcore.mfl.methods:adaptive_filter, kind: published}
  mapa_tuned: {function: ndtcore.mfl.methods:adaptive_filter, kind: published, parameters: {tune: true}}
  apa_tuned:
    function: ndtcore.mfl.methods:adaptive_filter
    kind: published
    parameters: {algorithm: apa, tune: true}
  nlms_tuned:
    function: ndtcore.mfl.methods:adaptive_filter
    kind: published
    parameters: {algorithm: nlms, tune: true}
  lms_tuned:
    function: ndtcore.mfl.methods:adaptive_filter
    kind: published
    parameters: {algorithm: lms, tune: true}
  dipole_inversion: {function: ndtcore.mfl.methods:dipole_inversion, kind: published}
  wide_ridge: {function: ndtcore.mfl.methods:wide_ridge, kind: ours}
  kernel_ridge: {function: ndtcore.mfl.methods:kernel_ridge, kind: ours}
  zero: {function: ndtcore.mfl.methods:zero, kind: floor}
  oracle: {function: ndtcore.mfl.methods:oracle, kind: oracle, conditions: [dipole]}
metrics: [rmse_cm, ndtbench.mfl.metrics:defect_rmse_cm, ndtbench.mfl.metrics:peak_error_cm]
tables:
  mapa_variants:
    function: ndtbench.mfl.variant_tables:mapa_variants
    parameters: {physics: [dipole, fe], orders: 25}
panels:
  signals:
    function: ndtbench.mfl.panels:signals
    parameters: {records: [0, 1, 4, 5]}
    caption: As the paper's Fig. 4. Saturating steel gives a weaker signal of another shape.
  profiles:
    function: ndtbench.mfl.panels:profiles
    parameters: {records: [1, 5], methods: [mapa, mapa_tuned, kernel_ridge]}
    caption: Defects 2 and 6, as in the paper's Figs. 5 and 6.
  table_2:
    function: ndtbench.mfl.panels:table_2
    parameters: {methods: [mapa, mapa_tuned, wide_ridge, kernel_ridge, zero]}
    caption: The RMSE of each defect, beside the paper's.
  readings:
    function: ndtbench.mfl.panels:variant_ranges
    parameters: {groups: [reading, departure], label: Mean RMSE (cm unless named)}
    caption: >-
      MAPA under readings of what the paper leaves open, and under departures from it: the median
      and range over orders of training.
  ablation:
    function: ndtbench.mfl.panels:variant_ranges
    parameters: {groups: [ablation, tuned ablation], label: Mean RMSE (cm)}
    caption: MAPA without each of its parts, at Table 1's mu and gamma and with both tuned.
claims: ndtbench.mfl.claims:table_2
speed: ndtbench.mfl.speed:profiles
scales:
  smoke:
    parameters: {train: 20}
    conditions: {fe: null}
    tables:
      mapa_variants: {parameters: {physics: [dipole], orders: 3, train: 20}}
  paper:
    tables:
      mapa_variants: {parameters: {orders: 200}}
