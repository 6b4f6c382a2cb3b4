title: Leaving out a sensor on the grooved ring
paper: hits
origin: simulated
description: >-
  The text of section 3.4.4 uses the product and the caption of Fig. 14 the median, so both are run.
tables:
  grooves:
    function: ndtbench.hits.tables:grooves
    parameters:
      rings: 20
      samples: 4
      faint: {TT: {"8": 0.35, "9": 0.35}}
      variants:
        product: {rule: product}
        product without ET: {rule: product, sensors: [MFL, TT]}
        product without MFL: {rule: product, sensors: [ET, TT]}
        product without TT: {rule: product, sensors: [ET, MFL]}
        median: {rule: median}
        median without ET: {rule: median, sensors: [MFL, TT]}
        median without MFL: {rule: median, sensors: [ET, TT]}
        median without TT: {rule: median, sensors: [ET, MFL]}
        ET-KDE: {rule: sum, sensors: [ET]}
panels:
  groove_map:
    function: ndtbench.hits.panels:groove_map
    caption: As Fig. 14. The median of two sensors is their mean.
claims: ndtbench.hits.claims:sensors
scales:
  smoke:
    tables: {grooves: {parameters: {rings: 1, diameter_mm: 30, length_mm: 20}}}
  paper:
    tables: {grooves: {parameters: {rings: 60, samples: 0}}}
