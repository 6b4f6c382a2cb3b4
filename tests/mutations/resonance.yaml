- file: ndtcore/stats/conformal.py
  old: np.searchsorted(np.sort(calibration), scores)
  new: np.searchsorted(np.sort(calibration), scores, "right")
  test: tests/core/resonance/test_statistics.py
- file: ndtsim/cogwheel/rig.py
  old: wheel.loss.ravel() / 2
  new: wheel.loss.ravel()
  test: tests/sim/resonance/test_cogwheel.py
- file: ndtcore/resonance/modal.py
  old: precision - np.outer(pull
  new: precision + np.outer(pull
  test: tests/core/resonance/test_modal.py
- file: ndtcore/resonance/detectors.py
  old: yield {}, expit(scores)
  new: yield {}, expit(-scores)
  test: tests/core/resonance/test_classifiers.py
