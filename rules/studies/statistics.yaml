title: Coverage of the intervals and of a90/95
origin: simulated
description: >-
  Experiments with a truth that is known in closed form. Each 95% interval, and each one-sided
  a90/95, should cover it at least 95% of the time, within the standard error shown.
tables:
  interval_coverage:
    function: ndtbench.pod.coverage_tables:interval_coverage
    parameters: {flaws: [30, 100], experiments: 300}
  pod_coverage:
    function: ndtbench.pod.coverage_tables:pod_coverage
    parameters: {flaws: [30], experiments: 100}
cite: [handbook]
scales:
  smoke:
    tables:
      interval_coverage: {parameters: {flaws: [30], experiments: 10}}
      pod_coverage: {parameters: {experiments: 4}}
  paper:
    tables:
      interval_coverage: {parameters: {flaws: [30, 100, 300], experiments: 2000}}
      pod_coverage: {parameters: {flaws: [30, 60], experiments: 1000}}
