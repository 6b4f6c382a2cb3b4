title: Observed against nominal tails on flaw-free discs
paper: resels
origin: simulated
description: >-
  The share of resels under each nominal p-value, in fresh flaw-free discs: six channels of resels
  drawn directly, or thirty scans through the whole chain from voxels. Also the error of each way
  to the null distribution, for known laws.
tables:
  tails:
    function: ndtbench.resels.calibration_tables:tails
    parameters:
      tuned_tail: {tail_share: 0.85, least_shape: 0}
      drawn:
        discs: 3
        rows: 12
        columns: 80
        noises:
          light: {texture: [0, 0]}
          heavy: {}
          rough: {texture: [0, 0.35], rough: true}
          very heavy: {texture: [0.5, 0.5]}
          heavy, rho 0.1: {rho: 0.1}
          very heavy, rho 0.1: {texture: [0.5, 0.5], rho: 0.1}
          heavy, rho 0.3: {rho: 0.3}
      scanned:
        discs: 2
        scale: 1.0
        noises:
          voxels, light: {texture: 0}
          voxels, shared grains: {texture: 0.3, shared: 0.5}
  null_accuracy:
    function: ndtbench.resels.calibration_tables:null_accuracy
    parameters: {channels: [3, 6, 10], rings: 6}
panels:
  tails:
    function: ndtbench.resels.calibration_panels:tails
    caption: >-
      Observed over nominal rates, with Poisson 95% bands. Titles give the measured correlation
      between the channels' values of -ln p.
  null_accuracy:
    function: ndtbench.resels.calibration_panels:null_accuracy
    caption: The worst error in each decade. The samplers have 16,384 draws.
scales:
  smoke:
    tables:
      tails:
        parameters:
          drawn:
            discs: 1
            rows: 3
            columns: 20
            noises:
              light: null
              rough: null
              very heavy: null
              very heavy, rho 0.1: null
              heavy, rho 0.3: null
          scanned: {discs: 1, scale: 0.25, noises: {"voxels, light": null}}
      null_accuracy: {parameters: {channels: [3], rings: 1}}
  paper:
    tables:
      tails: {parameters: {drawn: {discs: 50}, scanned: {discs: 25}}}
      null_accuracy: {parameters: {rings: 40}}
