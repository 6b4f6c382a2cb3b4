- file: ndtcore/stats/combination.py
  old: "for k in range(1, counts[index]):"
  new: "for k in range(1, counts[index] + 1):"
  test: tests/core/multiview/test_fusion.py
- file: ndtcore/stats/detection.py
  old: "np.append(below, not_above)"
  new: "np.append(below, below)"
  test: tests/core/stats/test_detection.py
- file: ndtcore/stats/detection.py
  old: "found >= pod - 1e-9"
  new: "found > pod + 1e-9"
  test: tests/core/stats/test_detection.py
- file: ndtcore/stats/detection.py
  old: "false.calls.values > threshold"
  new: "false.calls.values >= threshold"
  test: tests/core/stats/test_detection.py
- file: ndtcore/stats/resampling.py
  old: "np.quantile(upper, 0.975)"
  new: "np.quantile(upper, 0.95)"
  test: tests/core/stats/test_detection.py
- file: ndtcore/stats/pod_bounds.py
  old: "special.nctdtrit(count - 2,"
  new: "special.nctdtrit(count - 1,"
  test: tests/core/stats/test_pod.py
