title: POD against crack length
paper: multiview
origin: simulated
description: >-
  The records are as in multiview_images, on a smaller region, with vertical cracks of twenty lengths,
  each in its own place. The library holds 1 mm cracks alone. The threshold gives a PFA of 5% on separate
  flaw-free records. Cracks share their records' noise, which the intervals on sizes do not allow for.
files: {setup: $RULES/setups/copper_immersion.yaml}
specimens: ndtbench.multiview.array_source:superposed
replicates: 3
parameters:
  setup:
    array: {elements: 64}
    region: {x_mm: [27, 39], z_mm: [7, 19]}
    defects:
      crack_0: {kind: crack, length_mm: 1}
      crack_-20: {kind: crack, length_mm: 1, tilt_deg: -20}
  flaws:
    "0.07": {size_mm: 0.07, at_mm: [31, 9]}
    "0.079": {size_mm: 0.079, at_mm: [37, 17]}
    "0.089": {size_mm: 0.089, at_mm: [31, 14.5]}
    "0.101": {size_mm: 0.101, at_mm: [29, 14.5]}
    "0.114": {size_mm: 0.114, at_mm: [35, 11.5]}
    "0.128": {size_mm: 0.128, at_mm: [37, 9]}
    "0.145": {size_mm: 0.145, at_mm: [29, 17]}
    "0.164": {size_mm: 0.164, at_mm: [33, 17]}
    "0.185": {size_mm: 0.185, at_mm: [33, 14.5]}
    "0.208": {size_mm: 0.208, at_mm: [33, 9]}
    "0.235": {size_mm: 0.235, at_mm: [29, 9]}
    "0.265": {size_mm: 0.265, at_mm: [35, 9]}
    "0.3": {size_mm: 0.3, at_mm: [31, 17]}
    "0.338": {size_mm: 0.338, at_mm: [31, 11.5]}
    "0.382": {size_mm: 0.382, at_mm: [37, 14.5]}
    "0.431": {size_mm: 0.431, at_mm: [37, 11.5]}
    "0.487": {size_mm: 0.487, at_mm: [35, 14.5]}
    "0.549": {size_mm: 0.549, at_mm: [33, 11.5]}
    "0.62": {size_mm: 0.62, at_mm: [29, 11.5]}
    "0.7": {size_mm: 0.7, at_mm: [35, 17]}
  strength: 0.25
  records: 30
  family: 3
  threshold_families: 5
  per_flaw: 3
methods:
  tippett: {function: &fuse ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: *fuse, kind: published, parameters: {rule: fisher}}
  multiple_best_view: {function: *fuse, kind: published, parameters: {rule: multiple_best_view}}
  multiple_matched_filter: {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter}}
  matched_filter_trimmed: {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, weakest: 0.1}}
  likelihood_mixture: {function: *fuse, kind: ours, parameters: {rule: likelihood_mixture}}
  view_L-L: {function: ndtcore.multiview.methods:single_view, kind: floor, parameters: {view: 0}}
metrics: [a90_mm, a90_95_mm, auc, pod_at_pfa5]
panels:
  pod:
    function: ndtbench.figures.curves:pod
    caption: Logit fits, and the share found in each tenth of the cracks.
cite: [handbook]
scales:
  smoke:
    replicates: 1
    parameters: {setup: {array: {elements: 16}, region: {step_mm: 0.4}}, records: 6, threshold_families: 1, per_flaw: 1}
  paper:
    replicates: 4
    parameters: {setup: {array: {elements: 128}}, strength: 0.41}
