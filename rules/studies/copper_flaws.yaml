title: Simulated flaws in real copper speckle
paper: multiview
origin: mixed
description: >-
  Each specimen is the one measured copper record, from 18 to 40 mm deep, with a simulated flaw of
  the library at a random place. There are three views. The record also calibrates the noise, and
  its highest false call is the same in every specimen, so the intervals hold for this record alone.
data: [copper_block]
files: {setup: $RULES/setups/copper_normal.yaml}
specimens: ndtbench.multiview.array_source:in_copper
parameters:
  setup:
    region: {z_mm: [18, 40]}
    defects:
      hole: {kind: hole, diameter_mm: 1}
      flat_crack: {kind: crack, length_mm: 1, tilt_deg: 90}
      tilted_crack: {kind: crack, length_mm: 1, tilt_deg: 70}
  snr: 6
  count: 120
methods:
  tippett: {function: &fuse ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: *fuse, kind: published, parameters: {rule: fisher}}
  multiple_best_view: {function: *fuse, kind: published, parameters: {rule: multiple_best_view}}
  multiple_matched_filter: {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter}}
  matched_filter_trimmed: {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, weakest: 0.3}}
  likelihood_mixture: {function: *fuse, kind: ours, parameters: {rule: likelihood_mixture}}
  view_L-L: {function: ndtcore.multiview.methods:single_view, kind: floor, parameters: {view: 0}}
metrics: [ndtbench.multiview.metrics:found_first]
scales:
  smoke: {parameters: {count: 6}}
  paper: {parameters: {count: 900}}
