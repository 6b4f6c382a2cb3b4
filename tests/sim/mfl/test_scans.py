import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from ndtcore.errors import InputError
from ndtsim.mfl.scans import Sensor, anywhere, centred, field_of, noisy, scan
from ndtsim.mfl.shapes import INCH, ON_GRID, SHAPES, grid_slot
from ndtsim.mfl.steel import MU_0, Wall

SLOT = grid_slot(5, 7)
FIELD = field_of(SLOT, "dipole", Wall(), Sensor())


@pytest.mark.parametrize("shape", sorted(SHAPES.keys() - {"grooves"}))
def test_defects_keep_to_their_sizes_and_inside_their_records(shape):
    rng, sensor = np.random.default_rng(0), Sensor()
    for _ in range(50):
        outline = SHAPES[shape](rng)
        x = anywhere(rng, outline, sensor, on_grid=shape in ON_GRID)
        depths = outline.mean_depths(x, sensor.spacing)
        assert 0.15 * INCH <= outline.depth.max() <= 0.85 * INCH
        assert not np.r_[depths[:9], depths[-9:]].any()
        if shape in ON_GRID:
            assert np.count_nonzero(depths) == round(outline.width / sensor.spacing)
            assert_allclose(depths[depths > 0], outline.depth.max())


def test_each_record_has_its_own_lift_off_and_gain():
    rng, sensor = np.random.default_rng(0), Sensor(lift_off_error=0.2, gain_error=0.1)
    x = centred(SLOT, sensor)
    scans = [scan(rng, SLOT, FIELD, x, sensor) for _ in range(300)]
    lift_offs, gains = np.array([(one.lift_off, one.gain) for one in scans]).T
    assert stats.kstest(lift_offs, stats.uniform(2.4e-3, 1.2e-3).cdf).pvalue > 0.01
    assert stats.kstest(gains, stats.uniform(0.9, 0.2).cdf).pvalue > 0.01
    assert stats.kstest(gains, stats.uniform(0.8, 0.4).cdf).pvalue < 1e-4
    assert_allclose(scans[0].signal, gains[0] * MU_0 * FIELD(x, lift_offs[0]))


def test_noise_is_a_share_of_the_mean_tangential_peak():
    signals = np.zeros((2, 2, 5000))
    signals[:, 0, 0], signals[:, 1, 0] = (1, 3), 50
    noise = noisy(np.random.default_rng(0), signals, 0.05) - signals
    assert noise.std() == pytest.approx(0.1, rel=0.02)


def test_a_record_too_short_for_its_defect_is_refused():
    with pytest.raises(InputError, match="too short"):
        anywhere(np.random.default_rng(0), SLOT, Sensor(samples=20), on_grid=True)
