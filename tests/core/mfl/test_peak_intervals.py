import numpy as np
import pytest

from ndtcore.mfl.intervals import calibrate_peaks
from ndtcore.mfl.records import join_records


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
