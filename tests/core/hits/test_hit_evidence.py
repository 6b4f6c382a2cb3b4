"""The p-values of `robust`: of each sensor's density, and of the fused score under shifts."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ndtbench.conformance import check_uniform
from ndtbench.hits import peers
from ndtcore.errors import InputError
from ndtcore.hits.density import cloud_of, hit_density
from ndtcore.hits.evidence import ROBUST, count_densities, fit_nulls
from ndtcore.hits.fusion import Settings, fuse
from ndtcore.hits.geometry import Affine
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.lattice import lattice_for
from ndtcore.hits.levelling import levelled
from ndtcore.hits.rules import apply_rule
from ndtcore.hits.shifts import shift_shares, shifted
from ndtcore.hits.survey import Sensor, Survey
from ndtcore.stats.conformal import conformal_p_values, conformal_threshold

SEEDS = st.integers(0, 2**32)


def noise(rng, size, hits, shared=0):
    """Three sensors on a ring, independent but for `shared` hits. One has a gap."""
    common, area = rng.random((shared, 2)) * size, np.array([[0, 0], size])
    sensors = [
        Sensor(
            name,
            np.vstack([rng.random((hits, 2)) * size, common]),
            2 + rng.exponential(size=hits + shared),
            np.array([0.4, 0.4]),
            Affine.identity(2),
            area,
            [area * [[1, 1], [0.2, 0.5]]] if name == "b" else [],
        )
        for name in "abc"
    ]
    return Survey(sensors, 0.5, size[0])


def least_p_values(seed, rings, shared=0):
    rng, options = np.random.default_rng(seed), Settings(shifts=10)
    fusions = (fuse(noise(rng, (60, 8), 60, shared), options) for _ in range(rings))
    return np.array([fusion.indications(0, 1).p_value[0] for fusion in fusions])


def spread(p_values):
    """Ten shifts give eleven values. Each is spread evenly over its step."""
    return p_values - np.random.default_rng(0).random(len(p_values)) / 11


@settings(max_examples=2)
@given(SEEDS)
def test_shift_p_values_are_uniform_for_independent_sensors(seed):
    p_values = spread(least_p_values(seed, 200))
    check_uniform(p_values)
    assert p_values.mean() == pytest.approx(0.5, abs=4 / np.sqrt(12 * 200))


def test_shift_p_values_are_not_uniform_for_sensors_that_share_marks():
    with pytest.raises(InputError, match="must be uniform"):
        check_uniform(spread(least_p_values(0, 40, shared=8)))


def test_a_tie_with_a_shift_counts_against_the_indication():
    p_values = conformal_p_values(np.array([4.0, 3, 2.5, 0]), np.array([3.0, 1, 2]))
    np.testing.assert_array_equal(p_values, [1 / 4, 2 / 4, 2 / 4, 1])


@given(SEEDS, st.sampled_from([0.01, 0.05, 0.1, 0.5, 0.99]), st.integers(1, 60))
def test_the_threshold_calls_what_the_p_values_call(seed, level, shifts):
    rng = np.random.default_rng(seed)
    highest, scores = rng.integers(1, 30, shifts).astype(float), np.arange(1.0, 32)
    called = scores > conformal_threshold(highest, level)
    np.testing.assert_array_equal(called, conformal_p_values(scores, highest) <= level)


@given(st.integers(1, 60), st.integers(2, 16))
def test_no_two_sensors_ever_shift_together(at_least, sensors):
    shares = shift_shares(at_least, sensors)
    assert len(shares) >= at_least
    assert all(len(set(row)) == sensors for row in shares)


@given(SEEDS)
def test_a_shift_rolls_each_row_past_its_gaps(seed):
    rng = np.random.default_rng(seed)
    images, shares = rng.random((3, 6, 20)), rng.random(3)
    images[rng.random(images.shape) < 0.05] = images[1, 2] = np.nan
    np.testing.assert_array_equal(shifted(images, shares), peers.rolled(images, shares))


def test_counts_match_numpys_histogram_in_each_octave():
    rng = np.random.default_rng(0)
    densities = np.exp2(rng.uniform(-7, 5, (3, 4000))) * rng.choice([0, 1, np.nan], (3, 4000))
    ours, theirs = count_densities(densities, np.ones(3)), peers.histograms(densities)
    np.testing.assert_array_equal(ours.cumsum(-1)[..., ::32], theirs.cumsum(-1)[..., ::32])


def test_evidence_is_minus_log_p_on_a_fresh_ring():
    rng, kernel = np.random.default_rng(0), Kernel(2)
    fitted, fresh = (noise(rng, (600, 100), 3000) for _ in range(2))
    lattice = lattice_for(fitted, kernel)
    null = fit_nulls([cloud_of(s, fitted, kernel, lattice) for s in fitted.sensors])[0]
    density = hit_density(fresh.sensors[0], fresh, kernel, lattice)
    evidence = density.copy()
    null.convert(evidence)
    levels = np.array([0.1, 0.03, 0.01, 0.003])

    def error(values):
        return np.abs([np.mean(values > -np.log(p)) / p - 1 for p in levels]).max()

    assert error(evidence) < 0.2 < error(density)


def test_the_strongest_sensor_counts_for_at_most_one_and_a_half_of_the_second():
    evidence = np.array([[1, 4, 5], [1, 4, 500], [0, 0, 500], [np.nan, 4, 5]]).T
    np.testing.assert_array_equal(apply_rule(ROBUST, np.fmax(evidence, 0)), [10, 11, 0, 9])


def test_levelling_weighs_down_a_noisy_patch_and_leaves_the_rest():
    rng = np.random.default_rng(0)
    survey = noise(rng, (400, 100), 6000)
    position = np.vstack([survey.sensors[0].position, 30 + 40 * rng.random((1500, 2))])
    sensor = replace(survey.sensors[0], position=position, weight=np.ones(len(position)))
    cloud = cloud_of(sensor, survey, Kernel(), lattice_for(survey, Kernel()))
    factor, place = levelled(cloud, 0.5).height / cloud.height, position[cloud.hit]
    assert factor[np.abs(place - 50).max(axis=1) < 8].max() < 0.6
    assert factor[(place[:, 0] > 120) & (place[:, 0] < 380)].min() > 0.9
