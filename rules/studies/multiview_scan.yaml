title: The array passes a small flaw
paper: multiview
origin: simulated
description: >-
  Section 5. Each replicate is a scan from y = -15 to 15 mm past the tip of a flat-bottomed hole,
  which stands as a 1 mm vertical crack of reduced strength, as in the paper. Across the imaging
  plane the beam is a Gaussian, 9 mm wide at half height. The library is that crack alone.
files: {setup: $RULES/setups/copper_immersion.yaml}
specimens: ndtbench.multiview.array_source:scan
replicates: 8
parameters:
  setup:
    array: {elements: 64}
    region: {x_mm: [27, 39], z_mm: [7, 19]}
    defects: {crack: {kind: crack, length_mm: 1}}
  flaw: {size_mm: 1, at_mm: [33, 13]}
  strength: 0.3
  positions: 61
tolerance_mm: 2.5
methods:
  fisher: {function: &fuse ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: fisher}}
  best_view: {function: *fuse, kind: published, parameters: {rule: best_view}}
  matched_filter: {function: *fuse, kind: published, parameters: {rule: matched_filter}}
  matched_filter_plain: {function: *fuse, kind: published, parameters: {rule: matched_filter, refine: false}}
  likelihood_mixture: {function: *fuse, kind: ours, parameters: {rule: likelihood_mixture}}
  view_L-L: {function: ndtcore.multiview.methods:single_view, kind: floor, parameters: {view: 0}}
metrics: [ndtbench.multiview.metrics:positions_seen]
panels:
  scan:
    function: ndtbench.multiview.library_panels:scan
    caption: As the paper's Fig. 6a and 6b.
  fused:
    function: ndtbench.multiview.library_panels:fused_examples
    parameters: {condition: default, labels: ["1.00", "6.00"]}
    caption: As Fig. 6c and 6d, at y = 1 and 6 mm.
claims: ndtbench.multiview.library_claims:scan
scales:
  smoke:
    replicates: 1
    parameters: {setup: {array: {elements: 16}, region: {step_mm: 0.4}}, positions: 31}
  paper:
    replicates: 12
    parameters: {setup: {array: {elements: 128}, region: {x_mm: [21, 45.75], z_mm: [0.5, 25.25]}}, strength: 0.5}
