title: A disc with five inclusions, from voxels to the operator's list
paper: resels
origin: simulated
description: >-
  Thirty scans of a 90 cm disc, with geometry echoes and 2 to 3 mm of registration error. As in the
  paper, six scans reach indication 1 and nine reach indication 4. Each inclusion's signal-to-noise
  ratios are dealt out at random to the scans that reach it. A method lists 100 regions.
specimens: ndtbench.resels.sources:seeded_disc
parameters:
  scale: 1
  inclusions:
    - {z_mm: 47, r_mm: 252, angle_deg: 40, snr: [14, 12, 8, 7, 5.5, 5.5]}
    - {z_mm: 22, r_mm: 383, angle_deg: 115, snr: [10, 7, 6]}
    - {z_mm: 68, r_mm: 422, angle_deg: 190, snr: [8, 7, 6, 5]}
    - {z_mm: 52, r_mm: 87, angle_deg: 260, snr: [9, 6, 5.5, 5, 5, 3, 2]}
    - {z_mm: 58, r_mm: 193, angle_deg: 325, snr: [9, 8, 6]}
tolerance_mm: 7.5
methods:
  dfd: {function: ndtcore.resels.methods:dfd, kind: published, parameters: {regions: 100}}
  dfd_importance:
    function: ndtcore.resels.methods:dfd
    kind: published
    parameters: {regions: 100, "null": importance}
  dfd_pooled: {function: ndtcore.resels.methods:dfd_pooled, kind: ours, parameters: {regions: 100}}
  amplitude_threshold:
    function: ndtcore.resels.methods:amplitude_threshold
    kind: floor
    parameters: {regions: 100}
metrics: [ndtbench.resels.metrics:flaws_listed, ndtbench.resels.metrics:worst_rank]
panels:
  fig3_coverage:
    function: ndtbench.resels.seeded_panels:coverage
    caption: The number of scans that see each ring of the section.
  fig14_conversion:
    function: ndtbench.resels.seeded_panels:conversion
    parameters: {indication: 1}
    caption: From amplitude to p-value in the ring of indication 1, whose resel is circled.
  fig15_roc:
    function: ndtbench.resels.seeded_panels:roc
    parameters: {indication: 1}
    caption: The paper's ROC from one flaw, indication 1. Each curve starts at one resel's worth of PFA.
  fig16_roc:
    function: ndtbench.resels.seeded_panels:roc
    parameters: {indication: 4}
    caption: The same for indication 4.
  ranks:
    function: ndtbench.resels.detection_panels:ranks
    caption: The rank of each inclusion. One that is not on a method's list has no mark.
  fused:
    function: ndtbench.resels.detection_panels:fused
    parameters: {rings: true}
    caption: The scores of dfd_pooled, and its first five regions. White rings mark the inclusions.
claims: ndtbench.resels.claims:seeded
scales:
  smoke:
    parameters: {scale: 0.3}
    panels: {fig16_roc: null, ranks: null, fused: null}
