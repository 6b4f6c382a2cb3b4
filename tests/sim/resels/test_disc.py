"""The disc, against its geometry and the laws of its noise."""

import numpy as np
import pytest
from scipy import stats

from ndtsim.disc import fields, section
from ndtsim.disc.voxels import Forging, Inclusion, scan_disc

RINGS = fields.rings_of(2, 40)


def drawn(noise, flaws=None):
    return fields.draw(np.random.default_rng(0), RINGS, noise, flaws or fields.Flaws())


def levelled(disc):
    """With the quantisation undone by dither."""
    dither = np.random.default_rng(1).uniform(-0.5, 0.5, disc.amplitude.shape)
    return (disc.amplitude + dither) / disc.gain.repeat(RINGS.sizes, axis=1)


def test_a_light_resel_is_the_largest_of_eight_rayleigh_voxels():
    values = levelled(drawn(fields.Noise((0, 0))))[0, :4000]
    assert stats.kstest(values, lambda x: stats.rayleigh.cdf(x) ** 8).pvalue > 0.001
    assert stats.kstest(values, lambda x: stats.rayleigh.cdf(x) ** 6).pvalue < 0.001


def test_the_oracles_table_is_the_law_of_heavy_noise():
    values = np.log(levelled(drawn(fields.Noise((0.3, 0.3))))[0, :4000])
    true, wrong = (
        np.exp(-np.interp(values, fields.LAW_LOG_AMPLITUDES, fields.surprise_table()[row]))
        for row in (30, 20)
    )
    assert stats.kstest(true, "uniform").pvalue > 0.001 > stats.kstest(wrong, "uniform").pvalue


@pytest.mark.parametrize("rho", [0, 0.3])
def test_channels_have_the_correlation_asked_for(rho):
    first, second = levelled(drawn(fields.Noise((0, 0), rho=rho)))[:2]
    expected = 6 / np.pi * np.arcsin(rho / 2)
    assert stats.spearmanr(first, second).statistic == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(("length", "spill", "most"), [(1, False, 1), (3, False, 3), (1, True, 6)])
def test_a_flaw_raises_only_its_resels_in_only_its_channels(length, spill, most):
    flawed = drawn(fields.Noise(), fields.Flaws(1, 5, 2, length, spill))
    changed = flawed.amplitude != drawn(fields.Noise()).amplitude
    assert changed[:, flawed.flawed].sum() == 2 and changed.sum() == 2 * most


def test_beams_refract_by_snells_law():
    beams = np.array([scan.placement.steps[0] for scan in section.scans()[:3]])
    sines = beams[:, 1] / np.linalg.norm(beams, axis=1)
    np.testing.assert_allclose(sines, np.sin(np.radians([0, 5, -5])) * 6100 / 1480)


def test_every_place_of_the_90_cm_disc_is_seen_three_to_ten_times():
    cells = [
        np.unique(scan.points[section.inside(scan.points, section.BLOCKS)] // 5e-3, axis=0)
        for scan in section.scans()
    ]
    places, views = np.unique(np.concatenate(cells), axis=0, return_counts=True)
    assert len(places) == 20 * 20 + 8 * 40 + 16 * 20 and places[:, 1].max() == 89
    assert views.min() == 3 and 6 < views.max() <= 10


def test_an_inclusion_shows_in_its_scans_within_the_registration_error():
    inclusion = Inclusion((0.012, 0.062, 1.0), [20, 20])
    clean, flawed = (
        scan_disc(
            np.random.default_rng(2), Forging(0.25, inclusions=[Inclusion(inclusion.place, s)])
        )
        for s in ([0, 0], inclusion.snr)
    )
    misses = []
    for before, after in zip(clean, flawed, strict=True):
        change = after.read(0, after.shape[1]) - before.read(0, after.shape[1]).astype(int)
        if change.any():
            depth, step, turn = np.unravel_index(change.argmax(), change.shape)
            z, radius = after.placement.section(after.shape)[depth, step]
            around = radius * (2 * np.pi * turn / after.shape[2] - 1)
            misses.append(np.linalg.norm([z - 0.012, radius - 0.062, around]))
    assert len(misses) == 2 and 0.5e-3 < min(misses) <= max(misses) < 5e-3
