title: Weights on the grooved ring
paper: hits
origin: simulated
description: >-
  The product with each hit weighted by its SNR, and without. Single sensors are the floor.
tables:
  grooves:
    function: ndtbench.hits.tables:grooves
    parameters:
      rings: 20
      samples: 4
      faint: {TT: {"8": 0.35, "9": 0.35}}
      variants:
        weighted: {rule: product}
        unweighted: {rule: product, kernel: {weighted: false}}
        ET-KDE: {rule: sum, sensors: [ET]}
        MFL-KDE: {rule: sum, sensors: [MFL]}
        TT-KDE: {rule: sum, sensors: [TT]}
panels:
  groove_map:
    function: ndtbench.hits.panels:groove_map
    caption: As Fig. 13.
claims: ndtbench.hits.claims:weights
scales:
  smoke:
    tables: {grooves: {parameters: {rings: 1, diameter_mm: 30, length_mm: 20}}}
  paper:
    tables: {grooves: {parameters: {rings: 60, samples: 0}}}
