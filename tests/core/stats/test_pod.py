import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ndtbench.pod.coverage_tables import DESIGNS, TRUE_A90
from ndtcore.stats import pod_bounds
from ndtcore.stats.pod import fit_pod
from ndtcore.stats.pod_bounds import size_bound
from ndtcore.stats.pod_data import hit_miss, signal_response

SIZES = np.geomspace(0.3, 3, 60)
SEEDS = st.integers(0, 2**32)


def responses(seed):
    return 2.5 * np.log(SIZES) + np.random.default_rng(seed).standard_normal(60)


@given(SEEDS, st.sampled_from(["logit", "probit"]))
def test_hit_miss_fits_match_statsmodels(seed, link):
    hits = responses(seed) > 0
    fit = fit_pod(hit_miss(SIZES, hits, link=link))
    if not fit.status.startswith("separated"):
        theirs = getattr(sm, link.title())(hits, sm.add_constant(np.log(SIZES))).fit(disp=False)
        np.testing.assert_allclose(fit.theta[:2], theirs.params, rtol=1e-4, atol=1e-5)
        assert fit.log_likelihood == pytest.approx(theirs.llf)


@given(SEEDS)
def test_a_censored_fit_is_the_maximum_of_the_tobit_likelihood(seed):
    y = responses(seed).clip(-1, 2)

    def likelihood(alpha, beta, tau):
        law = stats.norm((alpha + beta * np.log(SIZES)) / tau, 1 / tau)
        return np.select([y == -1, y == 2], [law.logcdf(y), law.logsf(y)], law.logpdf(y)).sum()

    fit = fit_pod(signal_response(SIZES, y, 0, floor=-1, ceiling=2))
    assert fit.log_likelihood == pytest.approx(likelihood(*fit.theta))
    assert all(
        likelihood(*fit.theta + s * e) < fit.log_likelihood
        for e in np.eye(3)
        for s in (-1e-3, 1e-3)
    )


@settings(max_examples=5)
@given(SEEDS)
def test_the_simulated_bound_matches_the_exact_one_when_nothing_is_censored(seed):
    exact, simulated = (
        size_bound(fit_pod(signal_response(SIZES, responses(seed), 0, floor=floor)))
        for floor in (-np.inf, -99)
    )
    assert simulated == pytest.approx(exact, rel=0.01)


@settings(max_examples=5)
@given(SEEDS, st.floats(-6, 6), st.floats(-6, 6), st.booleans())
def test_units_do_not_matter(seed, size_exponent, response_exponent, log_size):
    def bound(length, volts):
        y = volts * (responses(seed) + 10)
        readings = signal_response(
            SIZES * length, y, 10 * volts, floor=9 * volts, log_size=log_size
        )
        return size_bound(fit_pod(readings)) / length

    assert bound(10**size_exponent, 10**response_exponent) == pytest.approx(bound(1, 1), rel=1e-4)


def test_identical_repeats_add_no_confidence():
    y, flaw = responses(0), np.tile(np.arange(60), 4)
    once = size_bound(fit_pod(signal_response(SIZES, y, 0)))
    copied = size_bound(fit_pod(signal_response(SIZES[flaw], y[flaw], 0, flaw=flaw)))
    assert copied == pytest.approx(once, rel=0.01)


@pytest.mark.parametrize(
    ("hits", "status"),
    [
        (SIZES > 1, "separated"),
        (SIZES > 0, "every flaw was found"),
        (responses(0) > 2.2, "above the sizes tested"),
        (responses(0) < 0, "does not rise"),
    ],
)
def test_data_that_support_no_a90_give_a_status_and_no_number(hits, status):
    fit = fit_pod(hit_miss(SIZES, hits))
    assert status in fit.status
    assert np.isnan([fit.size_at(0.5), fit.size_at(0.9), size_bound(fit)]).all()


def misses(design, experiments, **options):
    rng = np.random.default_rng(1)
    fits = (fit_pod(DESIGNS[design](rng, 30)) for _ in range(experiments))
    count = sum(size_bound(fit, **options) < TRUE_A90 for fit in fits)
    return stats.binomtest(int(count), experiments, 0.05, alternative="greater").pvalue


@pytest.mark.parametrize("design", DESIGNS)
def test_a90_95_covers_from_thirty_flaws(design, monkeypatch):
    monkeypatch.setattr(pod_bounds, "_DRAWS", 200)
    assert misses(design, 1000 if design == "response" else 200) > 0.005


def test_control_the_handbooks_delta_method_does_not():
    assert misses("response", 1000, handbook=True) < 1e-6


def test_the_exact_bound_is_where_the_tolerance_limit_of_the_regression_meets_the_threshold():
    sizes, y = SIZES[::5], responses(3)[::5] + 2
    line = sm.OLS(y, sm.add_constant(np.log(sizes))).fit()
    at = line.get_prediction([1, np.log(size_bound(fit_pod(signal_response(sizes, y, 0))))])
    error = at.se_mean.item()
    law = stats.nct(line.df_resid, stats.norm.ppf(0.9) * np.sqrt(line.scale) / error)
    assert law.cdf(at.predicted_mean.item() / error) == pytest.approx(0.95, abs=1e-6)
