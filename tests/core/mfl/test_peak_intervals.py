import numpy as np
import pytest

from ndtbench.mfl.sources import random_defects
from ndtcore.mfl.intervals import calibrate_peaks
from ndtcore.mfl.model import train_model
from ndtcore.mfl.records import join_records
from ndtcore.mfl.streams import estimate


def calibrated(estimates):
    """On defects that are all 1 deep, and one sample wide."""
    spike = np.eye(20)[10]
    records = join_records([spike] * len(estimates), [spike] * len(estimates))
    return calibrate_peaks(records, np.outer(estimates, spike).ravel())


@pytest.mark.parametrize(("defects", "covered"), [(10, 9), (25, 23), (50, 45)])
def test_of_defects_left_out_in_turn_nine_in_ten_are_covered(defects, covered):
    """The law of ranks makes this count exact, whatever the errors are."""
    estimates = np.random.default_rng(defects).lognormal(0, 0.2, defects)
    bounds = [calibrated(np.delete(estimates, n)).around(one) for n, one in enumerate(estimates)]
    assert sum(low <= 1 <= high for low, high in bounds) == covered


def test_eight_defects_bound_nothing():
    assert calibrated(np.full(8, 1.1)).around(np.float64(1)) == (0, np.inf)


@pytest.mark.parametrize(("zero_error", "holds"), [(0.1, True), (0, False)])
def test_the_interval_bears_a_zero_that_drifts_only_if_trained_to(zero_error, holds):
    options = {"physics": "dipole", "noise": 0.01, "lift_off_error": 0.1}
    made = random_defects(np.random.default_rng(2), shapes=["slots"], train=160, test=0, **options)
    signals, depths = np.array([(one.data["tangential"], one.profile) for one in made]).swapaxes(
        0, 1
    )
    model = train_model(signals[:80], depths[:80], spacing=0.00508, zero_error=zero_error).model
    drifted, true = signals[80:] - 0.05 * model.estimator.scale, depths[80:].max(axis=1)
    low, high = model.interval.around(np.array([estimate(model, one).max() for one in drifted]))
    assert (np.mean((low <= true) & (true <= high)) > 0.8) == holds
