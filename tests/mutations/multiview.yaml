- file: ndtcore/multiview/fusion.py
  old: "-(normalised**2) / 2"
  new: "-(normalised**2)"
  test: tests/core/multiview/test_fusion.py
- file: ndtcore/multiview/tuned.py
  old: "V0 = 2.0"
  new: "V0 = 1.0"
  test: tests/core/multiview/test_tuned.py
- file: ndtcore/multiview/tuned.py
  old: "max(ratio, ratio**2) * expected[rival]"
  new: "min(ratio, ratio**2) * expected[rival]"
  test: tests/core/multiview/test_tuned.py
- file: ndtcore/multiview/mixture.py
  old: "np.log(chances / snr.shape[2])"
  new: "np.log(chances)"
  test: tests/core/multiview/test_tuned.py
- file: ndtcore/ultrasound/crack.py
  old: "tilt - np.pi / 2"
  new: "-tilt - np.pi / 2"
  test: tests/core/ultrasound/test_scattering.py
- file: ndtcore/ultrasound/hole.py
  old: "sizes[None, :] / sizes[:, None]"
  new: "sizes[:, None] / sizes[None, :]"
  test: tests/core/ultrasound/test_scattering.py
- file: ndtcore/ultrasound/beams.py
  old: "/ np.sqrt(width)"
  new: "/ width"
  test: tests/core/ultrasound/test_sensitivity.py
- file: ndtcore/ultrasound/boundaries.py
  old: "(c * slowness, way * np.sqrt(1 - (c * slowness) ** 2 + 0j))"
  new: "(c * slowness, way * np.sqrt(1 - (c * slowness) ** 2 + 0j).conj())"
  test: tests/core/ultrasound/test_sensitivity.py
