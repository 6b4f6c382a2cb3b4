title: A notch in aluminium, measured in Bristol
paper: multiview
origin: measured
description: >-
  Contact records with no flaw-free twin, each calibrated on itself; exp_data is one record in two
  MATLAB versions. The notch's place is the peak of the L-L view, and no method is told it. These
  notches are easy: the records show that the chain works, not that fusion gains. Aluminium has
  little grain noise, so p-values here overstate the evidence. The tuned methods look for two
  vertical cracks and a hole, scaled by each record's back wall.
data: [contact_notch, exp_data_v7, exp_data_v73]
files: {setup: $RULES/setups/bristol_contact.yaml}
specimens: ndtbench.multiview.measured_source:bristol
parameters:
  defects:
    crack_2mm: {kind: crack, length_mm: 2}
    crack_5mm: {kind: crack, length_mm: 5}
    hole_1mm: {kind: hole, diameter_mm: 1}
conditions:
  contact_notch: {record: contact_notch, z_mm: [5, 36], flaws_mm: [[6.75, 19.75]]}
  exp_data_v7: {record: exp_data_v7, z_mm: [16, 36], flaws_mm: [[-2, 20]]}
  exp_data_v73: {record: exp_data_v73, z_mm: [16, 36], flaws_mm: [[-2, 20]]}
methods:
  tippett: {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: fisher}}
  multiple_best_view: {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: multiple_best_view}}
  multiple_matched_filter:
    {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: multiple_matched_filter}}
  likelihood_mixture: {function: ndtcore.multiview.methods:fuse, kind: ours, parameters: {rule: likelihood_mixture}}
  view_L-L: {function: ndtcore.multiview.methods:single_view, kind: floor, parameters: {view: 0}}
metrics: [ndtbench.multiview.metrics:margin_db, location_error_mm]
panels:
  fused:
    function: ndtbench.multiview.panels:fused
    parameters: {conditions: [contact_notch, exp_data_v7]}
    caption: Fused images. The ring marks the notch.
  views_contact_notch:
    function: ndtbench.multiview.panels:all_views
    parameters: {condition: contact_notch}
    caption: The 21 views of contact_notch, as in the paper's Fig. 2. White is masked or unrecorded.
  views_exp_data:
    function: ndtbench.multiview.panels:all_views
    parameters: {condition: exp_data_v7}
    caption: The views of exp_data. The record is too short to hold most of them.
