title: Real speckle, and two holes, in copper
paper: multiview
origin: measured
description: >-
  A copper block in water, at normal incidence. The record has no back wall, so there are three
  views, and nine weak transmitters are left out. There is no drawing: the holes' places are those
  of their images. The speckle is judged from 18 to 40 mm deep, with nothing masked.
data: [copper_block]
files: {setup: $RULES/setups/copper_normal.yaml}
specimens: ndtbench.multiview.measured_source:copper
conditions:
  two_holes: {z_mm: [5, 40], flaws_mm: [[-0.7, 9.6], [13.5, 13.4]]}
methods:
  tippett: {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: fisher}}
  view_L-L: {function: ndtcore.multiview.methods:single_view, kind: floor, parameters: {view: 0}}
metrics:
  - ndtbench.multiview.metrics:margin_db
  - ndtbench.multiview.metrics:found_first
  - location_error_mm
tables:
  copper_moments: {function: ndtbench.multiview.noise_tables:copper_moments, parameters: {z_mm: [18, 40]}}
  copper_tails: {function: ndtbench.multiview.noise_tables:copper_tails, parameters: {z_mm: [18, 40]}}
panels:
  fused:
    function: ndtbench.multiview.panels:fused
    parameters: {conditions: [two_holes]}
    caption: Fused images. The rings mark the holes.
  rayleigh:
    function: ndtbench.multiview.panels:copper_tails
    caption: The levelled speckle of each view against Rayleigh's law.
claims: ndtbench.multiview.claims:copper
