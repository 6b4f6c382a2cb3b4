title: Flaws that only some of six channels see
paper: resels
origin: simulated
description: >-
  Resels are drawn directly: 960 rings of 65 to 562 to a disc, with 150 flaws. PFA is the share of
  resels that pass the threshold, away from every flaw. A method lists a tenth of the resels, so a
  PFA over 0.1 reads as 1. Flaws have the strength at which Fisher's test under the true law has
  a PFA of 3e-5, 1.3e-5, 1.7e-5 and 4e-4, for 1, 2, 3 and 6 channels. Noise is heavy-tailed unless
  a condition's name says otherwise. dfd_tuned is the paper's method with the tail fit that detected
  best on other discs: it takes 85% of a ring, not 5%, and its p-values are far too large.
specimens: ndtbench.resels.sources:specimens
parameters: {discs: 2, rows: 12, columns: 80, flaws: 150}
conditions:
  seen_by_1_of_6: {seen_by: 1, strength: 12.72}
  seen_by_2_of_6: {seen_by: 2, strength: 5.74, discs: 4}
  seen_by_3_of_6: {seen_by: 3, strength: 3.68, discs: 4}
  seen_by_6_of_6: {seen_by: 6, strength: 1.6}
  spill_2_of_6: {seen_by: 2, strength: 5.74, spill: true, flaws: 60}
  correlated_3_of_6: {seen_by: 3, strength: 3.68, rho: 0.1}
  light_2_of_6: {texture: [0, 0], seen_by: 2, strength: 2.96}
  light_3_of_6: {texture: [0, 0], seen_by: 3, strength: 2.21}
  light_6_of_6: {texture: [0, 0], seen_by: 6, strength: 1.11}
  rough_2_of_6: {texture: [0, 0.35], rough: true, seen_by: 2, strength: 5.6}
  rough_3_of_6: {texture: [0, 0.35], rough: true, seen_by: 3, strength: 3.49}
  rough_6_of_6: {texture: [0, 0.35], rough: true, seen_by: 6, strength: 1.52}
  very_heavy_2_of_6: {texture: [0.5, 0.5], seen_by: 2, strength: 16.98}
  very_heavy_3_of_6: {texture: [0.5, 0.5], seen_by: 3, strength: 9.87}
  very_heavy_6_of_6: {texture: [0.5, 0.5], seen_by: 6, strength: 3.52}
  multi_2_of_6: {texture: [0.2, 0.2], length: 3, seen_by: 2, strength: 4.98}
  multi_3_of_6: {texture: [0.2, 0.2], length: 3, seen_by: 3, strength: 3.46}
  multi_6_of_6: {texture: [0.2, 0.2], length: 3, seen_by: 6, strength: 1.6}
methods:
  dfd: {function: ndtcore.resels.methods:dfd, kind: published}
  dfd_pooled: {function: ndtcore.resels.methods:dfd_pooled, kind: ours}
  dfd_tuned:
    function: ndtcore.resels.methods:dfd
    kind: published
    parameters: {tail: {tail_share: 0.85, least_shape: 0}}
  dfd_leave_one_out:
    function: ndtcore.resels.methods:dfd
    kind: ours
    parameters: {model: leave_one_out}
    conditions: [seen_by_2_of_6, rough_2_of_6, rough_3_of_6, rough_6_of_6]
  dfd_discrete:
    function: ndtcore.resels.methods:dfd
    kind: published
    parameters: {model: discrete}
    conditions: &heavy [seen_by_1_of_6, seen_by_2_of_6, seen_by_3_of_6, seen_by_6_of_6]
  and: {function: ndtcore.resels.methods:logical_and, kind: published, conditions: *heavy}
  or: {function: ndtcore.resels.methods:logical_or, kind: published, conditions: *heavy}
  single_channel: {function: ndtcore.resels.methods:single_channel, kind: floor, conditions: *heavy}
  amplitude_threshold: {function: ndtcore.resels.methods:amplitude_threshold, kind: floor}
  oracle: {function: ndtcore.resels.methods:oracle, kind: oracle}
metrics: [ndtbench.resels.metrics:pfa_at_pod90]
versus: [dfd, dfd_tuned]
panels:
  pfa:
    function: ndtbench.resels.detection_panels:pfa_by_condition
    caption: PFA at POD 0.9 in every condition, with 95% intervals. A triangle is an upper bound.
  roc:
    function: ndtbench.resels.detection_panels:roc
    parameters: {conditions: *heavy}
    caption: POD against the share of flaw-free resels that are called, in heavy-tailed noise. OR hides dfd.
speed: ndtbench.resels.speed:null_distribution
scales:
  smoke:
    parameters: {discs: 1, rows: 4, columns: 20, flaws: 20}
    conditions:
      seen_by_1_of_6: null
      seen_by_2_of_6: {discs: 1}
      seen_by_3_of_6: null
      seen_by_6_of_6: null
      spill_2_of_6: null
      correlated_3_of_6: null
      light_2_of_6: null
      light_3_of_6: null
      light_6_of_6: null
      rough_2_of_6: null
      rough_3_of_6: null
      rough_6_of_6: null
      very_heavy_2_of_6: null
      very_heavy_3_of_6: null
      very_heavy_6_of_6: null
      multi_2_of_6: null
      multi_3_of_6: null
      multi_6_of_6: null
  paper:
    replicates: 8
