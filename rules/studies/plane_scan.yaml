title: Eight flat-bottomed holes in a real volume, by depth plane
paper: resels
origin: measured
description: >-
  One raster scan through acrylic and aluminium, each with four 3 mm holes. There is one channel, so
  this tests the noise models and not fusion. Depths are at the speed of acrylic. Nothing is gated:
  the walls, and the shallow holes' repeat echoes, compete for the list of 100 regions.
data: [plane_scan]
specimens: ndtbench.resels.sources:plane_scan
parameters:
  voxel_mm: [0.1092, 1, 1]
  holes:
    - [128, 79, 12]
    - [182, 59, 12]
    - [235, 39, 11]
    - [287, 19, 11]
    - [382, 89, 22]
    - [421, 69, 20]
    - [460, 50, 21]
    - [497, 28, 20]
tolerance_mm: 4
methods:
  dfd: {function: ndtcore.resels.methods:dfd, kind: published, parameters: {regions: 100}}
  dfd_pooled: {function: ndtcore.resels.methods:dfd_pooled, kind: ours, parameters: {regions: 100}}
  amplitude_threshold:
    function: ndtcore.resels.methods:amplitude_threshold
    kind: floor
    parameters: {regions: 100}
metrics: [ndtbench.resels.metrics:flaws_listed, ndtbench.resels.metrics:worst_rank]
panels:
  ranks:
    function: ndtbench.resels.detection_panels:ranks
    caption: The rank of each hole, from the shallowest. One that is not on a method's list has no mark.
  fused:
    function: ndtbench.resels.detection_panels:fused
    parameters: {rings: false}
    caption: The scores of dfd_pooled, and its first eight regions. White rings mark the holes.
claims: ndtbench.resels.claims:plane_scan
