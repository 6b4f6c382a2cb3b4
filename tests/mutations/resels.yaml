- file: ndtcore/stats/fisher_null.py
  old: "old[pad + 1 :] = 0"
  new: "old[pad:] = 0"
  test: tests/core/resels/test_fisher_null.py
- file: ndtcore/resels/dependence.py
  old: "correlation.sum() / len(correlation)"
  new: "np.triu(correlation).sum() / len(correlation)"
  test: tests/core/resels/test_noise_models.py
- file: ndtcore/resels/correlation.py
  old: "max(1.0, 2 * (lag"
  new: "max(1.0, 1 * (lag"
  test: tests/core/resels/test_voxels_to_resels.py
- file: ndtcore/resels/preparation.py
  old: "(k_z - recorded) * standoff"
  new: "(recorded - k_z) * standoff"
  test: tests/core/resels/test_voxels_to_resels.py
