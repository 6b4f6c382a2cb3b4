title: POD against groove depth
paper: hits
origin: simulated
description: >-
  The rings of ring_rules, with depths from 8 to 150 µm. A flaw's size is its depth. The threshold
  gives a false alarm on 5% of flaw-free rings. The metrics at a p-value need no such rings: they use
  each ring's own shifts, and count marks that the sensors share as false alarms.
specimens: ndtbench.hits.sources:specimens
parameters: {flawed: 30, clean: 30, threshold: 60, tuning: 0, samples: 3, depth_um: [8, 150]}
methods:
  product:
    function: &fuse ndtcore.hits.methods:fuse
    kind: published
    parameters: {rule: product, unscanned: zero, kernels: [{size: 2}]}
  robust:
    function: *fuse
    kind: ours
    parameters: {rule: robust, shifts: 22, kernels: [{size: 2}]}
  sumIgnoreMax:
    function: *fuse
    kind: published
    parameters: {rule: sumIgnoreMax, unscanned: zero, kernels: [{size: 1.5}]}
  best_single_sensor:
    function: *fuse
    kind: floor
    parameters: {rule: sum, sensors: [ET], kernels: [{size: 2}]}
metrics: [a90_mm, a50_mm, a90_95_mm, pod_at_pfa5, "ndtbench.hits.metrics:pod_at_p5", pfa_at_p5]
panels:
  pod:
    function: ndtbench.figures.curves:pod
    caption: Logit fits against groove depth, and the share found in each tenth of the grooves.
cite: [handbook]
scales:
  smoke:
    parameters: {flawed: 4, clean: 2, threshold: 4, diameter_mm: 30, length_mm: 20}
  paper:
    parameters: {flawed: 100, clean: 60, threshold: 200, samples: 4}
