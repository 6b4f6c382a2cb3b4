title: Kernel size on the grooved ring
paper: hits
origin: simulated
description: >-
  The product with the five kernels of Table 3. The best single sensor is the floor.
tables:
  grooves:
    function: ndtbench.hits.tables:grooves
    parameters:
      rings: 20
      samples: 4
      faint: {TT: {"8": 0.35, "9": 0.35}}
      variants:
        size 0.25: {rule: product, kernel: {size: 0.25, floor: false}}
        size 0.5: {rule: product, kernel: {size: 0.5, floor: false}}
        size 1: {rule: product}
        size 1.5: {rule: product, kernel: {size: 1.5}}
        size 2: {rule: product, kernel: {size: 2}}
        ET-KDE: {rule: sum, sensors: [ET]}
panels:
  groove_map:
    function: ndtbench.hits.panels:groove_map
    caption: As Fig. 12. The size is relative to that of eq. 4.
claims: ndtbench.hits.claims:kernel
scales:
  smoke:
    tables: {grooves: {parameters: {rings: 1, diameter_mm: 30, length_mm: 20}}}
  paper:
    tables: {grooves: {parameters: {rings: 60, samples: 0}}}
