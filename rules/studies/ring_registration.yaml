title: Registration error on the grooved ring
paper: hits
origin: simulated
description: >-
  Each sensor misplaces each groove and mark by the mean distance given. The methods are told that
  distance, and scale their kernels by it.
specimens: ndtbench.hits.sources:specimens
parameters: {flawed: 14, clean: 2, threshold: 10, tuning: 4, samples: 3}
conditions:
  error_0.1mm: {registration_mm: 0.1}
  error_0.4mm: {registration_mm: 0.4}
  error_0.8mm: {registration_mm: 0.8}
methods:
  product:
    function: &fuse ndtcore.hits.methods:fuse
    kind: published
    parameters: {rule: product, unscanned: zero, kernels: &sizes [{size: 1}, {size: 2}, {size: 3}]}
  robust: {function: *fuse, kind: ours, parameters: {rule: robust, kernels: *sizes}}
  best_single_sensor:
    function: *fuse
    kind: floor
    parameters: {rule: sum, sensors: [ET], kernels: [{size: 1}, {size: 2}]}
metrics: [pod_at_1_false_call]
panels:
  sweep:
    function: ndtbench.figures.curves:sweep
    parameters:
      {metric: pod_at_1_false_call, parameter: registration_mm, label: Mean registration error (mm)}
    caption: POD at one false call on a ring, with 95% intervals.
claims: ndtbench.hits.claims:registration
scales:
  smoke:
    parameters: {flawed: 2, threshold: 2, tuning: 1, diameter_mm: 30, length_mm: 20}
    conditions: {error_0.1mm: null, error_0.8mm: null}
  paper:
    parameters: {flawed: 80, clean: 20, threshold: 60, tuning: 16}
    conditions: {error_0.05mm: {registration_mm: 0.05}, error_0.2mm: {registration_mm: 0.2}}
