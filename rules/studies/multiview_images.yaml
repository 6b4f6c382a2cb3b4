title: Table 2's defects, through the whole chain
paper: multiview
origin: simulated
description: >-
  Section 4, in copper under water; the thickness, stand-off and angle are assumed. Each replicate
  is calibrated on one simulated record, and flaws are added to pairs of 30 others by eqs. 4.1 to 4.6.
  The library holds 1 mm cracks at 0 to -30 degrees. Table 2's flaws lie where the array sees well.
  In table2 the region reaches both walls, and in interior it keeps 3 mm or more from them. The flaws
  of anywhere are the library's, spread over the region; those of finite_elements are rough or
  rounded, and absent from it. Methods that end in _plain have the paper's own calibration, and the
  others ours. The paper's tuned detectors raise most alarms where a candidate is faint, so the
  trimmed ones give up on a share of all pairs of pixel and candidate: each is the best on seed 1 in
  some condition. The wall echoes of a sum can be 3 dB stronger than a record's, so p-values are also
  checked on single records. The standard scale uses the middle 64 of the 128 elements, and solves
  Table 2's smooth flaws exactly; the paper scale uses all 128, and finite elements.
files: {setup: $RULES/setups/copper_immersion.yaml}
specimens: ndtbench.multiview.array_source:superposed
replicates: 6
parameters:
  setup: &setup
    array: {elements: 64}
    defects:
      crack_0: {kind: crack, length_mm: 1, tilt_deg: 0}
      crack_-10: {kind: crack, length_mm: 1, tilt_deg: -10}
      crack_-20: {kind: crack, length_mm: 1, tilt_deg: -20}
      crack_-30: {kind: crack, length_mm: 1, tilt_deg: -30}
  strength: 0.135
  records: 30
  family: 3
conditions:
  table2:
    per_flaw: 8
    singles: true
    flaws: &table2  # the paper's x is 26.2 mm less
      "1": {kind: hole, size_mm: 1, at_mm: [33, 11]}
      "2": {size_mm: 5, tilt_deg: -20, at_mm: [33, 11]}
      "3": {size_mm: 2, tilt_deg: -20, at_mm: [33, 11]}
      "4": {size_mm: 1.5, tilt_deg: -20, at_mm: [33, 11]}
      "5": {size_mm: 1, tilt_deg: -20, at_mm: [33, 11]}
      "6": {size_mm: 0.5, at_mm: [33, 4.6]}
      "7": {size_mm: 1, at_mm: [33, 4.6]}
      "8": {size_mm: 1, at_mm: [33, 17.9]}
      "9": {size_mm: 1, at_mm: [33, 11]}
      "10": {size_mm: 1, tilt_deg: -20, at_mm: [30.7, 4.6]}
      "11": {size_mm: 1, tilt_deg: -20, at_mm: [35.5, 17.9]}
  interior:
    setup: {<<: *setup, region: {x_mm: [27, 39], z_mm: [3, 19]}}
    records: 15
    per_flaw: 5
    flaws: *table2
  anywhere:
    strength: 0.2
    records: 15
    per_flaw: 3
    flaws:
      a1: {size_mm: 1, tilt_deg: 0, at_mm: [24, 4]}
      a2: {size_mm: 1, tilt_deg: -10, at_mm: [30, 4]}
      a3: {size_mm: 1, tilt_deg: -20, at_mm: [37, 4]}
      a4: {size_mm: 1, tilt_deg: -30, at_mm: [43, 4]}
      b1: {size_mm: 1, tilt_deg: -10, at_mm: [24, 13]}
      b2: {size_mm: 1, tilt_deg: -20, at_mm: [30, 13]}
      b3: {size_mm: 1, tilt_deg: -30, at_mm: [37, 13]}
      b4: {size_mm: 1, tilt_deg: 0, at_mm: [43, 13]}
      c1: {size_mm: 1, tilt_deg: -20, at_mm: [24, 22]}
      c2: {size_mm: 1, tilt_deg: -30, at_mm: [30, 22]}
      c3: {size_mm: 1, tilt_deg: 0, at_mm: [37, 22]}
      c4: {size_mm: 1, tilt_deg: -10, at_mm: [43, 22]}
  finite_elements:
    strength: 0.2
    records: 15
    per_flaw: 6
    flaws:
      rough_0: {size_mm: 1, roughness_mm: 0.06, at_mm: [33, 11]}
      rough_-20: {size_mm: 1, roughness_mm: 0.06, tilt_deg: -20, at_mm: [28, 16]}
      rough_45: {size_mm: 1, roughness_mm: 0.06, tilt_deg: 45, at_mm: [38, 8]}
      rough_90: {size_mm: 1, roughness_mm: 0.06, tilt_deg: 90, at_mm: [30, 6]}
      pore_0: {size_mm: 0.8, width_mm: 0.4, at_mm: [36, 14]}
      pore_60: {size_mm: 0.8, width_mm: 0.4, tilt_deg: 60, at_mm: [26, 10]}
tolerance_mm: 2.5  # half of the longest crack
methods:
  tippett: {function: &fuse ndtcore.multiview.methods:fuse, kind: published, parameters: {rule: tippett}}
  fisher: {function: *fuse, kind: published, parameters: {rule: fisher}}
  mean_best_view: {function: *fuse, kind: floor, parameters: {rule: mean_best_view}}
  multiple_best_view: {function: *fuse, kind: published, parameters: {rule: multiple_best_view}}
  multiple_matched_filter:
    {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, null_frames: 100}}
  matched_filter_trimmed:
    {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, weakest: 0.4}}
  matched_filter_trimmed_65:
    {function: *fuse, kind: published, parameters: {rule: multiple_matched_filter, weakest: 0.65}}
  tippett_plain:
    <<: &plain {function: *fuse, kind: published, conditions: [table2, interior]}
    function: &published ndtcore.multiview.methods:fuse_as_published
    parameters: {rule: tippett, refine: false}
  fisher_plain: {<<: *plain, function: *published, parameters: {rule: fisher, refine: false}}
  mean_best_view_plain: {<<: *plain, parameters: {rule: mean_best_view, refine: false}}
  multiple_best_view_plain: {<<: *plain, parameters: {rule: multiple_best_view, refine: false}}
  matched_filter_plain: {<<: *plain, parameters: &filter {rule: multiple_matched_filter, refine: false}}
  matched_filter_trimmed_2_plain: {<<: *plain, parameters: {<<: *filter, weakest: 0.02}, conditions: [interior]}
  matched_filter_trimmed_10_plain: {<<: *plain, parameters: {<<: *filter, weakest: 0.1}, conditions: [anywhere]}
  likelihood_mixture: {function: *fuse, kind: ours, parameters: {rule: likelihood_mixture, null_frames: 100}}
metrics: [pfa_at_pod90, auc, pfa_at_p5, "ndtbench.multiview.metrics:fresh_pfa_at_p5"]
panels:
  roc:
    function: ndtbench.figures.curves:roc
    caption: As the paper's Fig. 4a.
  defects:
    function: ndtbench.multiview.library_panels:image_defects
    caption: As Fig. 4b.
  fused:
    function: ndtbench.multiview.library_panels:fused_examples
    parameters: {condition: table2, labels: ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"],
                 methods: [tippett, fisher, mean_best_view, multiple_best_view, multiple_matched_filter,
                           matched_filter_trimmed, likelihood_mixture]}
    caption: As Fig. 5. A row is one record of one defect, and a column is one method.
  views:
    function: ndtbench.multiview.panels:all_views
    parameters: {condition: table2}
    caption: The 21 views of a simulated record with defect 1.
claims: ndtbench.multiview.library_claims:images
scales:
  smoke:
    replicates: 1
    parameters:
      setup: {array: {elements: 16}, region: {x_mm: [27, 39], z_mm: [3, 19], step_mm: 0.4}}
      records: 6
    conditions:
      anywhere: null
      finite_elements: null
      table2: {per_flaw: 2, flaws: {"2": null, "3": null, "4": null}}
      interior: null
    panels: {views: null, fused: {parameters: {labels: ["1"]}}}
  paper:  # these strengths give about the standard scale's SNR
    parameters: {setup: {array: {elements: 128}}, strength: 0.22}
    conditions:
      table2: {family: 6, per_flaw: 25, finite_elements: true}
      interior: {setup: {array: {elements: 128}}, records: 18, per_flaw: 15}
      anywhere: {per_flaw: 8, records: 12, strength: 0.33}
      finite_elements: {per_flaw: 8, records: 12, strength: 0.33}
