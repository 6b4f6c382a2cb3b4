import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ndtcore.multiview.calibration import calibrate
from ndtcore.multiview.detection import Fusion, detector
from ndtcore.multiview.fusion import (
    coverage,
    fisher_statistic,
    fused_log_p,
    tippett_statistic,
    view_log_p,
)
from ndtcore.stats import combination
from ndtsim.speckle import draw_speckle, draw_views
from tests.scenes import square

RULES = st.sampled_from(["fisher", "tippett"])
SEEDS = st.integers(0, 2**32)


def is_uniform(log_p):
    return stats.kstest(np.exp(log_p[np.isfinite(log_p)]), "uniform").pvalue > 1e-5


def rayleigh(rng, views, shared=0.0, pixels=4000):
    white = rng.standard_normal((views + 1, 1, pixels, 2)).view(complex)[..., 0]
    return np.abs(np.sqrt(1 - shared) * white[1:] + np.sqrt(shared) * white[0])


@given(
    seed=SEEDS,
    views=st.integers(1, 40),
    masked=st.floats(0, 0.9),
    rule=RULES,
    level=st.floats(-8, 8),
)
def test_null_p_values_are_uniform_for_any_sigma_mask_and_number_of_views(
    seed, views, masked, rule, level
):
    rng = np.random.default_rng(seed)
    sigma = 10 ** (level + rng.uniform(-1, 1, (views, 1, 1)))
    amplitude = stats.rayleigh.rvs(scale=sigma, size=(views, 1, 4000), random_state=rng)
    valid = rng.uniform(size=amplitude.shape) > masked
    normalised = np.where(valid, amplitude / sigma, np.nan)
    assert is_uniform(view_log_p(normalised))
    assert is_uniform(fused_log_p(normalised, coverage(valid), rule))


@pytest.mark.parametrize("rule", ["fisher", "tippett"])
def test_control_ignoring_the_local_number_of_views_is_rejected(rule):
    rng = np.random.default_rng(0)
    normalised = np.where(rng.uniform(size=(21, 1, 4000)) > 0.3, rayleigh(rng, 21), np.nan)
    assert not is_uniform(fused_log_p(normalised, coverage(np.ones((21, 1, 4000), bool)), rule))


@given(seed=SEEDS, shared=st.floats(0.2, 0.9), views=st.integers(6, 21))
def test_known_correlation_is_corrected(seed, shared, views):
    normalised, valid = (
        rayleigh(np.random.default_rng(seed), views, shared, 2000),
        np.ones((views, 1, 2000), bool),
    )
    correlation = shared**2 + (1 - shared**2) * np.eye(views)
    assert is_uniform(fused_log_p(normalised, coverage(valid, correlation), "fisher"))


def test_correlation_is_measured_on_the_pristine_record_and_corrected_in_the_tail():
    rng, grid = np.random.default_rng(1), square(80, 0.5)
    speckle = draw_speckle(rng, grid, shared=0.4, artefacts=0)
    noise = calibrate(draw_views(rng, speckle), grid)
    fresh = [noise.normalise(draw_views(rng, speckle)) for _ in range(12)]

    def inflation(correlation):
        seen = coverage(noise.valid, correlation)
        return np.mean([fused_log_p(f, seen, "fisher") < np.log(0.002) for f in fresh]) / 0.002

    assert inflation(None) > 20
    assert 0.6 < inflation(noise.correlation) < 1.6


@pytest.mark.parametrize("rule", ["fisher", "tippett"])
@pytest.mark.parametrize("shared", [0, 0.4])
def test_fusion_ignores_the_order_and_gain_of_views(rule, shared):
    grid = square(32)

    @settings(max_examples=3)
    @given(seed=SEEDS)
    def check(seed):
        rng = np.random.default_rng(seed)
        speckle = draw_speckle(rng, grid, shared=shared)
        pristine, record = (draw_views(rng, speckle).astype(complex) for _ in range(2))
        order, gains = rng.permutation(21), 10 ** rng.uniform(-6, 6, (21, 1, 1))
        plain = detector(calibrate(pristine, grid), grid, Fusion(rule))(record)
        changed = detector(calibrate(gains * pristine[order], grid), grid, Fusion(rule))(
            gains * record[order]
        )
        np.testing.assert_allclose(changed.fused, plain.fused, atol=1e-5)
        np.testing.assert_allclose(
            changed.indications.p_value, plain.indications.p_value, rtol=1e-3
        )

    check()


def test_the_papers_statistics_pass_over_masked_views():
    normalised = np.array([[3.0, np.nan], [4.0, np.nan], [np.nan, np.nan]])
    np.testing.assert_array_equal(fisher_statistic(normalised), [5, np.nan])
    np.testing.assert_array_equal(tippett_statistic(normalised), [4, np.nan])


@given(st.lists(st.floats(1e-12, 0.999), min_size=1, max_size=30))
def test_combined_p_values_match_scipys(p):
    log_p, count = np.log(p), np.array(len(p))
    for ours, rule in (
        (combination.fisher(-log_p.sum(), count), "fisher"),
        (combination.tippett(log_p.min(), count), "tippett"),
    ):
        assert np.exp(ours) == pytest.approx(stats.combine_pvalues(p, rule).pvalue, rel=1e-8)


@given(st.floats(0.01, 1e7))
def test_the_saddlepoint_matches_the_closed_form_far_into_the_tail(total):
    exact = -total / 3 + np.log(1.5 - 0.5 * np.exp(-2 * total / 3))  # weights 3 and 1
    ours = combination.weighted_fisher(np.array([total]), np.array([[3.0, 1, 0]]), np.array([0]))
    assert ours[0] == pytest.approx(exact, abs=0.09)
