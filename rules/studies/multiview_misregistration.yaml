title: Views that are not registered
paper: multiview
origin: simulated
description: >-
  Section 6a. The records are as in multiview_images, on a smaller region. In shifted, each view
  shows the flaw displaced at random, by 0.5 mm r.m.s. along each axis. Resels are 1 mm squares.
  The trimmed methods give up on the faintest tenth of all pairs of pixel and candidate.
files: {setup: $RULES/setups/copper_immersion.yaml}
specimens: ndtbench.multiview.array_source:superposed
replicates: 2
parameters:
  setup:
    array: {elements: 64}
    region: {x_mm: [27, 39], z_mm: [7, 19]}
    defects:
      crack_0: {kind: crack, length_mm: 1}
      crack_-20: {kind: crack, length_mm: 1, tilt_deg: -20}
      hole: {kind: hole, diameter_mm: 0.5}
  flaws:
    crack_0: {size_mm: 1, at_mm: [33, 13]}
    crack_-20: {size_mm: 1, tilt_deg: -20, at_mm: [33, 13]}
    hole: {kind: hole, size_mm: 0.5, at_mm: [33, 13]}
  strength: 0.135
  records: 30
  family: 3
  per_flaw: 30
conditions:
  registered: {misregistration_mm: 0}
  shifted: {misregistration_mm: 0.5}
methods:
  tippett: {function: &fuse ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: *fuse, kind: published, parameters: {rule: fisher}}
  fisher_resels: {function: *fuse, kind: published, parameters: {rule: fisher, resel_mm: 1}}
  best_view_trimmed: {function: *fuse, kind: published, parameters: {rule: multiple_best_view, weakest: 0.1}}
  matched_filter_trimmed: {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, weakest: 0.1}}
  matched_filter_resels:
    {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, weakest: 0.1, resel_mm: 1}}
  likelihood_mixture: {function: *fuse, kind: ours, parameters: {rule: likelihood_mixture}}
  mixture_resels: {function: *fuse, kind: ours, parameters: {rule: likelihood_mixture, resel_mm: 1}}
  view_L-L: {function: ndtcore.multiview.methods:single_view, kind: floor, parameters: {view: 0}}
metrics: [auc, pfa_at_pod90]
panels:
  roc:
    function: ndtbench.figures.curves:roc
    caption: POD of a flaw at its place, against the share of flaw-free records with a false alarm.
claims: ndtbench.multiview.library_claims:misregistration
scales:
  smoke:
    replicates: 1
    parameters: {setup: {array: {elements: 16}, region: {step_mm: 0.4}}, records: 6, per_flaw: 2}
    conditions: {registered: null}
  paper:
    replicates: 3
    parameters: {setup: {array: {elements: 128}}, strength: 0.22}
