"""The null distribution, against full enumeration and closed forms."""

from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ndtbench.resels.sources import flaw_free
from ndtcore.resels.fusion import evidence
from ndtcore.stats.combination import fisher
from ndtcore.stats.discrete_laws import joined, laws_from
from ndtcore.stats.fisher_null import fisher_bounds, fisher_null
from ndtcore.stats.fisher_sampling import sampled_null

# How many of a ring's resels have each amplitude, in each of up to five channels.
RINGS = st.lists(st.lists(st.integers(1, 300), min_size=1, max_size=7), min_size=1, max_size=5)
TEN_LEVELS = [[1] * 10] * 5


def enumerated(rings):
    """The laws, every combination of their surprises, and the chance of each."""
    masses = [np.array(counts) / sum(counts) for counts in rings]
    levels = [np.log(sum(counts) / np.cumsum(counts[::-1])[::-1]) for counts in rings]
    surprise = np.array([grid.ravel() for grid in np.meshgrid(*levels, indexing="ij")])
    return laws_from(levels), surprise, reduce(np.multiply.outer, masses).ravel()


def one_group(cases):
    return np.array([0, np.shape(cases)[-1]])


def chance_of_at_least(values, chance, tie=0.0):
    order = np.argsort(-values)
    return np.cumsum(chance[order])[np.searchsorted(-values[order], tie - values, "right") - 1]


def is_uniform_at_its_levels(log_p, chance):
    return np.allclose(chance_of_at_least(-log_p, chance), np.exp(log_p), rtol=1e-8, atol=0)


@given(RINGS)
def test_null_p_values_are_uniform_at_their_attainable_levels(rings):
    laws, surprise, chance = enumerated(rings)
    assert is_uniform_at_its_levels(fisher_null(laws, surprise, one_group(chance)), chance)


def test_five_ten_level_channels_need_the_compensation():
    laws, surprise, chance = enumerated(TEN_LEVELS)
    uncompensated = fisher(surprise.sum(axis=0), np.array(5))
    assert not is_uniform_at_its_levels(uncompensated, chance)
    assert chance[uncompensated <= np.log(0.2)].sum() == pytest.approx(0.051, abs=0.001)
    assert is_uniform_at_its_levels(fisher_null(laws, surprise, one_group(chance)), chance)


@given(RINGS, st.sampled_from([0.1, 0.01, 0.002]))
def test_the_bounds_bracket_full_enumeration(rings, step):
    laws, surprise, chance = enumerated(rings)
    total = surprise.sum(axis=0)
    low, high = np.exp(fisher_bounds(laws, total, one_group(total), step=step))
    assert (low <= chance_of_at_least(total, chance) * (1 + 1e-9)).all()
    assert (high >= chance_of_at_least(total, chance) * (1 - 1e-9)).all()


@pytest.mark.parametrize("channels", [1, 3, 6, 10])
def test_continuous_inputs_give_chi_square_within_a_percent(channels):
    p = np.geomspace(0.5, 1e-15, 200)
    total = stats.chi2.isf(p, 2 * channels) / 2
    surprise = np.random.default_rng(0).dirichlet(np.ones(channels), len(p)).T * total
    found = fisher_null(laws_from([np.zeros(1)] * channels, True), surprise, one_group(p))
    np.testing.assert_allclose(np.exp(found), p, rtol=0.01)


def exact_tail(laws, total):
    """Over every combination of atoms and tails. A sum of exponential tails is a gamma."""
    sums, tails, chance = np.zeros(1), np.zeros(1), np.ones(1)
    for law in range(len(laws)):
        levels = laws.levels_of(law)
        sums = np.add.outer(sums, levels).ravel()
        tails = np.add.outer(tails, levels == levels[-1]).ravel()
        chance = np.outer(chance, -np.diff(np.exp(-levels), append=0)).ravel()
    left = total[:, None] - sums
    return np.where(tails > 0, stats.gamma.sf(left, tails.clip(1)), left <= 0) @ chance


def test_the_tail_of_fitted_rings_is_right_within_a_percent_down_to_1e_15():
    rng = np.random.default_rng(1)
    laws = evidence(flaw_free(rng, 1, 3, channels=3), "pareto").laws
    draws = rng.dirichlet(np.ones(3), 40).T * np.linspace(10, 42, 40)
    surprise = [
        np.concatenate([laws.quantised(3 * test + ring, row) for ring in range(3)])
        for test, row in enumerate(draws)
    ]
    found = fisher_null(laws, np.array(surprise), 40 * np.arange(4)).reshape(3, 40)
    for ring, totals in enumerate(np.sum(surprise, axis=0).reshape(3, 40)):
        true = exact_tail(laws.take([ring, ring + 3, ring + 6]), totals)
        assert true.min() < 1e-15
        np.testing.assert_allclose(np.exp(found[ring]), true, rtol=0.01)


def test_log_p_stays_right_past_underflow():
    surprise = np.outer(np.ones(3), [40, 300, 1e5])
    found = fisher_null(laws_from([np.zeros(1)] * 3, True), surprise, one_group(surprise))
    total = surprise.sum(axis=0)
    np.testing.assert_allclose(found, np.log(1 + total + total**2 / 2) - total, atol=0.02)


def test_a_channel_that_does_not_see_a_ring_changes_nothing():
    laws, surprise, chance = enumerated([[3, 2, 1], [5, 1]])
    wider, starts = joined([laws, laws_from([np.zeros(1)])]), one_group(chance)
    found = fisher_null(wider, np.vstack([surprise, 0 * chance]), starts)
    np.testing.assert_allclose(found, fisher_null(laws, surprise, starts), atol=1e-12)


@pytest.mark.parametrize(
    ("sampler", "least"), [("monte_carlo", 1e-2), ("sobol", 1e-2), ("importance", 1e-5)]
)
def test_the_samplers_agree_with_enumeration(sampler, least):
    laws, surprise, chance = enumerated(TEN_LEVELS)
    true = chance_of_at_least(surprise.sum(axis=0), chance, tie=1e-9)
    rng, starts = np.random.default_rng(2), one_group(chance)
    found = sampled_null(laws, surprise, starts, rng, sampler=sampler, draws=2**17)
    np.testing.assert_allclose(np.exp(found)[true >= least], true[true >= least], rtol=0.15)
