- file: ndtcore/mfl/dipole.py
  old: "-conjugate.imag"
  new: "conjugate.imag"
  test: tests/core/mfl/test_dipole.py
- file: ndtcore/mfl/mapa.py
  old: "factor[pivot, pivot] + gamma"
  new: "factor[pivot, pivot] + 2 * gamma"
  test: tests/core/mfl/test_mapa.py
- file: ndtcore/stats/conformal.py
  old: "int(pfa * (len(calibration) + 1) + 1e-9)"
  new: "int(pfa * (len(calibration) + 1) + 1)"
  test: tests/core/mfl/test_peak_intervals.py
- file: ndtsim/mfl/finite_elements.py
  old: "lift_off - self.height"
  new: "lift_off + self.height"
  test: tests/sim/mfl/test_finite_elements.py
