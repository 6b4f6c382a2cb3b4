- file: ndtcore/hits/density.py
  old: "period, -period)"
  new: "-period, period)"
  test: tests/core/hits/test_hit_density.py
- file: ndtcore/stats/conformal.py
  old: "np.searchsorted(np.sort(calibration), scores)"
  new: 'np.searchsorted(np.sort(calibration), scores, "right")'
  test: tests/core/hits/test_hit_evidence.py
- file: ndtcore/hits/evaluation.py
  old: "np.exp(-0.5 * (distance / sigma) ** 2)"
  new: "np.exp(-((distance / sigma) ** 2))"
  test: tests/core/hits/test_hit_processing.py
- file: ndtcore/hits/rules.py
  old: "rising[:-1].sum(axis=0)"
  new: "rising[1:].sum(axis=0)"
  test: tests/core/hits/test_hit_fusion.py
