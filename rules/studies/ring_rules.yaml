title: Fusion rules on the grooved ring
paper: hits
origin: simulated
description: >-
  Fifteen grooves, 11 to 354 µm deep, among some 50,000 hits of three sensors. A groove is found if
  an indication within 1.5 mm of it passes the threshold for one false call on a flaw-free ring. In
  dropout, one sensor is blind to each groove. shared_clutter breaks the assumption that sensors
  agree only on flaws. Each rule has its best kernel; where two are listed, training rings decide.
specimens: ndtbench.hits.sources:specimens
parameters: {flawed: 44, clean: 10, threshold: 30, tuning: 8, samples: 3}
conditions:
  all_sensors: {}
  dropout: {dropout: 1}
  shared_clutter: {shared: 400, flawed: 20, threshold: 14, clean: 4}
methods:
  product:
    function: &fuse ndtcore.hits.methods:fuse
    kind: published
    parameters: {rule: product, unscanned: zero, kernels: &strict [{size: 2}, {size: 3}]}
  robust: {function: *fuse, kind: ours, parameters: {rule: robust, kernels: [{size: 2}]}}
  sumIgnoreMax:
    function: *fuse
    kind: published
    parameters:
      rule: sumIgnoreMax
      unscanned: zero
      kernels: &mild [{size: 1.5}, {size: 1.5, normalise: along}]
  median:
    function: *fuse
    kind: published
    parameters: {rule: median, unscanned: zero, kernels: [{size: 1.5, normalise: along}]}
  harmonic:
    function: *fuse
    kind: published
    parameters: {rule: harmonic, unscanned: zero, kernels: *strict}
  geometric:
    function: *fuse
    kind: published
    conditions: &both [all_sensors, dropout, from_images]
    parameters: {rule: geometric, unscanned: zero, kernels: *strict}
  minimum:
    function: *fuse
    kind: published
    conditions: *both
    parameters: {rule: minimum, unscanned: zero, kernels: [{size: 2}]}
  sum:
    function: *fuse
    kind: published
    conditions: *both
    parameters: {rule: sum, unscanned: zero, kernels: [{size: 3, normalise: along}]}
  maximum:
    function: *fuse
    kind: published
    conditions: *both
    parameters: {rule: maximum, unscanned: zero, kernels: [{size: 4, normalise: along}]}
  # These three take our changes apart.
  sumIgnoreMax_levelled:
    function: *fuse
    kind: ours
    conditions: *both
    parameters: {rule: sumIgnoreMax, unscanned: zero, level: true, kernels: *mild}
  robust_unlevelled:
    function: *fuse
    kind: ours
    conditions: *both
    parameters: {rule: robust, level: false, kernels: [{size: 2}]}
  product_abstaining:
    function: *fuse
    kind: ours
    conditions: [all_sensors]
    parameters: {rule: product, kernels: [{size: 2}]}
  best_single_sensor:
    function: *fuse
    kind: floor
    parameters: {rule: sum, sensors: [ET], kernels: [{size: 2}]}
metrics: [pod_at_1_false_call]
versus: [product, robust]
tables:
  grooves:
    function: ndtbench.hits.tables:grooves
    parameters:
      rings: 8
      images: true
      faint: {TT: {"8": 0.35, "9": 0.35}}
      variants:
        ET-KDE: {rule: sum, sensors: [ET]}
        MFL-KDE: {rule: sum, sensors: [MFL]}
        TT-KDE: {rule: sum, sensors: [TT]}
        minimum: {rule: minimum}
        geometric: {rule: geometric}
        harmonic: {rule: harmonic}
        product: {rule: product}
        median: {rule: median}
        sum: {rule: sum}
        sumIgnoreMax: {rule: sumIgnoreMax}
        maximum: {rule: maximum}
        robust: {rule: robust}
  sensors: {function: ndtbench.hits.tables:sensors, parameters: {rings: 2}}
  shift_null:
    function: ndtbench.hits.tables:shift_null
    parameters: {rings: 120, shifts: 18, shared: [0, 400], diameter_mm: 20, length_mm: 20}
panels:
  free_response:
    function: ndtbench.figures.curves:free_response
    parameters: {methods: [product, robust, sumIgnoreMax, median, best_single_sensor]}
    caption: POD against the number of false calls on a flaw-free ring.
  hits:
    function: ndtbench.hits.panels:hits
    parameters: {condition: all_sensors}
    caption: Each sensor's hits on one ring, as Fig. 7. Circles mark the grooves. Not to scale.
  fused:
    function: ndtbench.hits.panels:fused
    parameters: {conditions: [all_sensors, dropout]}
    caption: The 800 highest modes, as Fig. 9. Black is the score of the 14th indication.
  groove_map:
    function: ndtbench.hits.panels:groove_map
    caption: >-
      As Fig. 10: from simulated images, on the paper's grid and with its kernel. TT is faint at
      grooves 8 and 9.
  groove_curves:
    function: ndtbench.hits.panels:groove_curves
    parameters: {methods: [product, robust, ET-KDE, MFL-KDE, TT-KDE]}
    caption: As Fig. 11, with standard errors over the rings.
  shift_null:
    function: ndtbench.hits.panels:shift_null
    caption: >-
      Shift p-values of robust on small rings with no grooves. They test for coincidence, so marks
      that the sensors share count as findings. The counts of marks are for a whole ring.
claims: ndtbench.hits.claims:rules
speed: ndtbench.hits.speed:timings
scales:
  smoke:
    parameters: {flawed: 3, clean: 2, threshold: 3, tuning: 1, diameter_mm: 30, length_mm: 20}
    conditions: {shared_clutter: null}
    tables:
      grooves: {parameters: {rings: 1, diameter_mm: 30, length_mm: 20}}
      sensors: {parameters: {rings: 1, diameter_mm: 60}}
      shift_null: {parameters: {rings: 3}}
  paper:
    parameters: {flawed: 120, clean: 30, threshold: 90, tuning: 24, samples: 4}
    conditions:
      shared_clutter: {flawed: 120, threshold: 90, clean: 30}
      from_images: {images: true, flawed: 50, threshold: 40, clean: 10, tuning: 10}
    tables:
      grooves: {parameters: {rings: 40}}
      sensors: {parameters: {rings: 10}}
      shift_null: {parameters: {rings: 1000, shifts: 40}}
