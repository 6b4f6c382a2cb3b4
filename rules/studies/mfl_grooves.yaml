title: Narrow grooves in noise, like those of the paper's Table 3
paper: mfl
origin: simulated
description: >-
  Grooves 0.1 to 0.6 mm wide and 2 to 8 mm deep, by finite elements, at a lift-off of 0.5 mm with
  5% noise. They are far narrower than the paper's spacing of 5.08 mm, so every method is trained
  at a spacing of 0.1 mm. The last two test records have Table 3's sizes.
output: profile
specimens: ndtbench.mfl.sources:grooves
parameters: {physics: fe, train: 150, test: 48, noise: 0.05}
conditions:
  grooves: {}
methods:
  mapa: {function: ndtcore.mfl.methods:adaptive_filter, kind: published}
  mapa_tuned: {function: ndtcore.mfl.methods:adaptive_filter, kind: published, parameters: {tune: true}}
  wide_ridge: {function: ndtcore.mfl.methods:wide_ridge, kind: ours}
  kernel_ridge: {function: ndtcore.mfl.methods:kernel_ridge, kind: ours}
  zero: {function: ndtcore.mfl.methods:zero, kind: floor}
metrics: [rmse_cm, ndtbench.mfl.metrics:defect_rmse_cm, ndtbench.mfl.metrics:peak_error_cm]
panels:
  signals:
    function: ndtbench.mfl.panels:signals
    parameters: {records: [-2, -1]}
    caption: The two grooves of Table 3, simulated; as the paper's Fig. 8.
  profiles:
    function: ndtbench.mfl.panels:profiles
    parameters: {records: [-2, -1], methods: [mapa, mapa_tuned, kernel_ridge]}
    caption: As the paper's Figs. 9 and 10.
claims: ndtbench.mfl.claims:grooves
scales:
  smoke:
    parameters: {train: 12, test: 4}
  paper:
    replicates: 5
    parameters: {train: 230, test: 98}
