title: POD against flaw size in speckle
paper: multiview
origin: simulated
description: >-
  The speckle of multiview_novelty, with flaws whose amplitude is proportional to their size and
  which show in six views on average. The threshold gives a PFA of 5% on separate flaw-free records.
specimens: ndtbench.multiview.speckle_source:specimens
replicates: 8
parameters:
  {pixels: 48, flawed: 30, clean: 10, threshold: 20, tuning: 10, snr: 4, visible_views: 6, size_mm: [0.4, 2.5]}
methods:
  tippett: {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: fisher}}
  best_single_view: {function: ndtcore.multiview.methods:single_view, kind: floor}
metrics: [a90_mm, a50_mm, a90_95_mm, pod_at_pfa5]
panels:
  pod:
    function: ndtbench.figures.curves:pod
    caption: Logit fits, and the share found in each tenth of the flaws.
cite: [handbook]
scales:
  smoke:
    replicates: 1
    parameters: {flawed: 30, clean: 4, threshold: 8, tuning: 4}
  paper:
    replicates: 20
    parameters: {pixels: 100, flawed: 50, threshold: 25, tuning: 20}
