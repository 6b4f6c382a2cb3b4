"""Correlation lengths, resels, the steps before them, and the ranked list."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from ndtcore.errors import InputError
from ndtcore.io import volumes
from ndtcore.io.volumes import Placement, in_memory
from ndtcore.resels import preparation
from ndtcore.resels.association import associate
from ndtcore.resels.correlation import correlation_lengths
from ndtcore.resels.ranking import ranked_regions
from ndtcore.resels.sizing import resel_size

MM = 1e-3
GRID = Placement(np.zeros(2), MM * np.eye(2), MM)


def whole(volume):
    return volume.read(0, volume.shape[1])


@pytest.mark.parametrize("spoilt", [False, True])
def test_correlation_lengths_are_those_of_a_gaussian_blur_despite_reflectors(spoilt):
    sigmas = np.array([3, 1.5, 1])
    noise = np.random.default_rng(0).standard_normal((96, 48, 96))
    noise = ndimage.gaussian_filter(noise, sigmas, mode="wrap")
    voxels = 10 + noise / noise.std()
    if spoilt:
        voxels[40:56, 10:22, 30:42] = 300
        voxels *= np.linspace(1, 3, 96)[:, None, None]
    found = correlation_lengths(in_memory("noise", voxels, GRID), planes=True)
    np.testing.assert_allclose(found, 4 * np.sqrt(np.log(2)) * sigmas, rtol=0.08)


def test_a_resel_is_the_larger_of_correlation_length_and_registration_error():
    pair = [in_memory("a", np.ones((4, 4, 4)), GRID)] * 2
    size = resel_size(pair, MM * np.array([[1, 3.2, 1], [2, 1, 6]]), 2.5 * MM, "planes")
    np.testing.assert_allclose(size, MM * np.array([2.5, 4, 6]))


@pytest.mark.parametrize("dtype", ["u1", "u2", ">u2", "i4", "f8"])
@pytest.mark.parametrize("split", [1, 2])
def test_a_resel_holds_its_highest_voxel_however_the_slabs_fall(dtype, split, monkeypatch):
    monkeypatch.setattr(volumes, "SLAB_VOXELS", 700)
    voxels = np.random.default_rng(1).integers(250, size=(6, 12, 20)).astype(dtype)
    volume = replace(
        in_memory("a", voxels, GRID), split=split, read=lambda a, b: voxels.take(range(a, b), split)
    )
    field = associate([volume], MM * np.array([2, 3, 4]), "planes")
    assert len(volume.spans()) > 2
    expected = voxels.reshape(3, 2, 4, 3, 5, 4).max(axis=(1, 3, 5))
    np.testing.assert_array_equal(field.amplitude[0], expected.ravel())
    np.testing.assert_allclose(field.position[0], MM * np.array([1, 1.5, 0.5]))


def test_unscanned_voxels_are_passed_over_but_not_unscanned_resels():
    voxels, size = np.random.default_rng(2).random((4, 8, 8)), 2 * MM * np.ones(3)
    voxels[0, 0, 0] = voxels[1, 3, 2] = np.nan
    field = associate([in_memory("a", voxels, GRID)], size, "planes")
    expected = np.nanmax(voxels.reshape(2, 2, 4, 2, 4, 2), axis=(1, 3, 5))
    np.testing.assert_allclose(field.amplitude[0], expected.ravel())
    voxels[:2, :2, :2] = np.nan
    with pytest.raises(InputError, match="a: too many voxels are NaN"):
        associate([in_memory("a", voxels, GRID)], size, "planes")


def test_scans_on_different_grids_meet_in_one_resel():
    down, outward = np.zeros((20, 20, 360)), np.zeros((5, 10, 200))
    down[12, 7, 91] = outward[3, 6, 50] = 1  # z = 12.5 mm, r = 57.5 mm, a quarter turn
    scans = [
        in_memory("top", down, Placement(MM * np.array([0.5, 50.5]), MM * np.eye(2))),
        in_memory("bore", outward, Placement(MM * np.array([1, 51]), 2 * MM * np.eye(2)[::-1])),
    ]
    field = associate(scans, np.full(3, 5 * MM))
    (resel,) = np.flatnonzero(field.amplitude.min(axis=0))
    np.testing.assert_allclose(field.position[resel], MM * np.array([0, 57.5, 12.5]), atol=2.6 * MM)
    np.testing.assert_array_equal(field.coverage.reshape(4, 4), [[2, 2, 1, 1]] * 4)
    assert list(np.diff(field.starts)[:2]) == [65, 72]  # whole resels in each circumference


def test_too_many_resels_are_refused_before_any_voxel_is_read():
    huge = replace(in_memory("a", np.ones((1, 1, 1)), GRID), shape=(100, 100, 10**5), read=None)
    with pytest.raises(InputError, match=r"over the limit.*--resel-mm"):
        associate([huge], np.full(3, MM), "planes")


def test_a_region_is_listed_once_by_its_peak():
    field = associate([in_memory("a", np.ones((10, 20, 20)), GRID)], np.full(3, MM), "planes")
    score = np.random.default_rng(0).random((10, 20, 20))
    score[5, 5, 3:9], score[2, 15, 15] = [7, 9, 6, 5, 8, 7], 4
    found = ranked_regions(field, score.ravel(), 5)
    assert list(score.flat[found[:2]]) == [9, 4] and len(found) == 5


def pulse(delay):
    return np.exp(-0.5 * (delay / 4) ** 2) * np.cos(2 * np.pi * delay / 6)


def test_the_envelope_of_a_pulse_is_its_gaussian_whatever_the_offset():
    delay = np.arange(100.0) - 40
    found = whole(preparation.envelope(in_memory("a", 128 + pulse(delay)[:, None, None], GRID)))
    np.testing.assert_allclose(found.ravel(), np.exp(-0.5 * (delay / 4) ** 2), atol=0.005)


def test_saft_focuses_a_hyperbola_on_its_point():
    z, x, y = np.indices((96, 40, 40))
    traces = pulse(z + 20 - np.sqrt(70**2 + (x - 22) ** 2 + (y - 17) ** 2))
    volume = in_memory("a", traces, GRID)
    focused = whole(preparation.saft(volume, np.full(3, MM), 20 * MM))
    plain = whole(preparation.envelope(volume))
    assert np.unravel_index(focused.argmax(), focused.shape) == (50, 22, 17)
    assert (focused > focused.max() / 2).sum() < (plain > plain.max() / 2).sum() / 10
    assert whole(preparation.saft(volume, np.full(3, MM), -20 * MM)).max() < 0.8 * focused.max()


def test_a_baseline_of_unsigned_counts_does_not_wrap_round():
    now, before = (in_memory("a", np.full((2, 2, 2), n, np.uint8), GRID) for n in (10, 13))
    assert (whole(preparation.minus_baseline(now, before)) == 3).all()
    assert (whole(preparation.minus_baseline(now, before, rf=True)) == -3).all()
