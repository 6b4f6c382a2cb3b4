only: [multiview_novelty, taps]
studies:
  multiview_novelty:
    conditions:
      faint: {snr: 3.0, visible_views: 4}
  taps:
    origin: simulated
    output: score
    specimens: taps.py:load
    files: {table: taps.csv}
    methods:
      pitch: taps.py:pitch
      guess: {function: taps.py:guess, kind: floor}
    metrics: [auc, pod_at_pfa10]
    panels:
      roc: ndtbench.figures.curves:roc
