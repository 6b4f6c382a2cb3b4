title: Discrete p-values, the local noise model and the consensus test
paper: resels
origin: simulated
description: >-
  The paper's Figs. 5 to 10 and 12. Its rings and its irregular levels are not published, so these
  are rings of the same size from the generator, and levels of our own.
tables:
  two_rings: {function: ndtbench.resels.law_tables:two_rings, parameters: {pairs: 40}}
  consensus: {function: ndtbench.resels.law_tables:consensus, parameters: {draws: 200000}}
  sampling_error: {function: ndtbench.resels.law_tables:sampling_error, parameters: {repeats: 60}}
  tail_deviation:
    function: ndtbench.resels.law_tables:tail_deviation
    parameters: {pairs: 40, draws: 5000}
  detectors: ndtbench.resels.law_tables:detectors
panels:
  fig5_uniform_laws:
    function: ndtbench.resels.law_panels:uniform_laws
    caption: Three uniform laws, which share one c.d.f. at the levels that they can attain.
  fig6_two_rings:
    function: ndtbench.resels.law_panels:two_rings
    caption: Two rings whose top amplitude (marked) is the same, and has the same rank.
  fig7_8_semi_parametric:
    function: ndtbench.resels.law_panels:semi_parametric
    caption: The model of ring a, and the c.d.f. of the p-values of the resels that it was fitted to.
  fig9_consensus:
    function: ndtbench.resels.law_panels:consensus
    caption: Fisher's test of five p-values. The discrete inputs are two regular and three irregular.
  sampling_error:
    function: ndtbench.resels.law_panels:sampling_error
    caption: The error of one sampled p-value, for the discrete inputs of Fig. 9.
  fig10_tail_deviation:
    function: ndtbench.resels.law_panels:tail_deviation
    caption: The compensated test of five resels from one ring, averaged over the rings.
  fig12_detectors:
    function: ndtbench.resels.law_panels:detectors
    caption: The DFD between AND and OR.
claims: ndtbench.resels.claims:laws
scales:
  smoke:
    tables:
      tail_deviation: {parameters: {pairs: 10}}
  paper:
    tables:
      consensus: {parameters: {draws: 2000000}}
      sampling_error: {parameters: {repeats: 500}}
      tail_deviation: {parameters: {pairs: 200}}
