import numpy as np
import pytest
from numpy.testing import assert_allclose

from ndtcore.errors import InputError
from ndtcore.mfl.dipole import leakage_field, staircase
from ndtcore.mfl.inversion import Inversion, best_slot, calibrate_inversion, gain_correction, invert
from ndtcore.mfl.records import join_records
from ndtcore.mfl.streams import estimate

SPACING, X = 0.005, 0.005 * np.arange(50)
STEPS = 1e-3 * np.r_[np.zeros(20), 2, 5, 9, 9, 8, 4, 4, 1, np.zeros(22)]


def signal(depths, lift_off=0.003):
    return 7 * leakage_field(staircase(depths, SPACING), X, lift_off)[0]


def calibrated(signals, depths):
    return calibrate_inversion(join_records(signals, depths), spacing=SPACING, lift_off=0.003)


@pytest.mark.parametrize("lift_off", [0.003, 0.0035])
def test_it_recovers_a_staircase_from_its_own_model(lift_off):
    inversion = Inversion(SPACING, 0.003, gain_correction(7), deepest=0.02, penalty=1e-7)
    assert_allclose(invert(inversion, signal(STEPS, lift_off)), STEPS, atol=2e-4)


def test_calibration_finds_the_gain():
    found = calibrated([signal(STEPS)], [STEPS])
    assert_allclose(estimate(found.correction, signal(STEPS)), signal(STEPS) / 7, atol=1e-4)
    assert_allclose(invert(found, signal(STEPS)), STEPS, atol=2e-4)
    with pytest.raises(InputError, match="up to 2000 samples"):
        invert(found, np.zeros(2001))


def test_calibration_undoes_a_distortion_that_a_gain_cannot():
    def echoed(depths):
        return np.convolve(signal(depths), [0, 1, 0.5], "same")

    floors = np.random.default_rng(1).uniform(0.5, 1.5, (20, 50)) * STEPS
    found = calibrated([echoed(floor) for floor in floors], list(floors))
    assert_allclose(invert(found, echoed(STEPS)), STEPS, atol=5e-4)
    control = Inversion(SPACING, 0.003, gain_correction(10.5), deepest=0.02, penalty=1e-4)
    assert np.abs(invert(control, echoed(STEPS)) - STEPS).max() > 1e-3


@pytest.mark.parametrize(("width", "depth"), [(3, 0.021), (3, 0.004), (18, 0.004), (17, 0.02)])
def test_the_oracle_recovers_a_slot(width, depth):
    slot = depth * np.r_[np.zeros(11), np.ones(width), np.zeros(39 - width)]
    assert_allclose(best_slot(signal(slot) / 7, spacing=SPACING, lift_off=0.003), slot, atol=1e-6)
