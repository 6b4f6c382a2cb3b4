import numpy as np
import pytest
from scipy import stats

from ndtsim.speckle import draw_speckle, draw_views, flaw_views
from tests.scenes import square

GRID = square(24)


def centre_values(rng, speckle, records=60, **options):
    fields = [draw_views(rng, speckle, **options) / speckle.scale for _ in range(records)]
    return np.array(fields)[:, :, 12, 12]


def test_speckle_is_rayleigh_unless_it_is_textured():
    rng = np.random.default_rng(0)
    speckle = draw_speckle(rng, GRID, artefacts=0)
    assert stats.kstest(np.abs(centre_values(rng, speckle)).ravel(), "rayleigh").pvalue > 0.01
    textured = np.abs(centre_values(rng, speckle, texture=0.7)).ravel()
    assert stats.kstest(textured, "rayleigh").pvalue < 1e-4


def test_a_flaw_is_rician():
    rng = np.random.default_rng(1)
    speckle = draw_speckle(rng, GRID, artefacts=0)
    flaw = flaw_views(rng, speckle, GRID.points[12, 12], np.full(21, 3.0)) / speckle.scale
    amplitudes = np.abs(centre_values(rng, speckle) + flaw[:, 12, 12]).ravel()
    assert stats.kstest(amplitudes, stats.rice(3).cdf).pvalue > 0.01
    assert stats.kstest(amplitudes, stats.rice(3.3).cdf).pvalue < 1e-4


def test_views_share_their_grains():
    rng = np.random.default_rng(2)
    values = centre_values(rng, draw_speckle(rng, GRID, artefacts=0, shared=0.5), 400)
    coherence = np.abs(np.corrcoef(values.T))[np.triu_indices(21, 1)]
    assert np.median(coherence) == pytest.approx(
        0.5 * 0.93, abs=0.06
    )  # their spectra overlap in part


def test_misregistration_moves_each_view_by_its_length():
    rng, grid = np.random.default_rng(3), square(40, 0.2)
    speckle, centre = draw_speckle(rng, grid, trend_db=0), grid.points[20, 20]
    spots = [flaw_views(rng, speckle, centre, np.ones(21), misregistration=8e-4) for _ in range(10)]
    places = grid.points.reshape(-1, 2)[np.abs(spots).reshape(210, -1).argmax(axis=1)]
    assert (places - centre).std() == pytest.approx(8e-4, rel=0.1)
