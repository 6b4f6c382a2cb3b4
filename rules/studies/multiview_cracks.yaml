title: POD against crack length
paper: multiview
origin: simulated
description: >-
  The records are as in multiview_images, on a smaller region, with vertical cracks of twelve lengths
  in its middle. The library holds 1 mm cracks alone. The threshold gives a PFA of 5% on separate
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
    "0.08": {size_mm: 0.08, at_mm: [33, 13]}
    "0.1": {size_mm: 0.1, at_mm: [33, 13]}
    "0.13": {size_mm: 0.13, at_mm: [33, 13]}
    "0.17": {size_mm: 0.17, at_mm: [33, 13]}
    "0.21": {size_mm: 0.21, at_mm: [33, 13]}
    "0.27": {size_mm: 0.27, at_mm: [33, 13]}
    "0.35": {size_mm: 0.35, at_mm: [33, 13]}
    "0.45": {size_mm: 0.45, at_mm: [33, 13]}
    "0.57": {size_mm: 0.57, at_mm: [33, 13]}
    "0.73": {size_mm: 0.73, at_mm: [33, 13]}
    "0.94": {size_mm: 0.94, at_mm: [33, 13]}
    "1.2": {size_mm: 1.2, at_mm: [33, 13]}
  strength: 0.25
  records: 30
  family: 3
  threshold_families: 5
  per_flaw: 5
methods:
  tippett: {function: &fuse ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: *fuse, kind: published, parameters: {rule: fisher}}
  multiple_best_view: {function: *fuse, kind: published, parameters: {rule: multiple_best_view}}
  multiple_matched_filter: {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter}}
  matched_filter_trimmed: {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, weakest: 0.1}}
  likelihood_mixture: {function: *fuse, kind: ours, parameters: {rule: likelihood_mixture}}
  view_L-L: {function: ndtcore.multiview.methods:single_view, kind: floor, parameters: {view: 0}}
metrics: [a90_mm, a50_mm, a90_95_mm, pod_at_pfa5]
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
    parameters: {setup: {array: {elements: 128}}, strength: 0.17}
