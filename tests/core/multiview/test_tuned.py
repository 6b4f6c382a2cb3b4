import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

from ndtbench.conformance import check_method, check_uniform
from ndtcore.errors import InputError
from ndtcore.multiview import pixel_methods, tuned
from ndtcore.multiview.calibration import calibrate
from ndtcore.multiview.detection import Fusion, detector
from ndtcore.multiview.library import library_test, resel_maxima
from ndtcore.multiview.mixture import likelihood_mixture
from tests.scenes import square

seeds = st.integers(0, 2**32)


def rician(rng, snr):
    return np.abs(snr + rng.standard_normal((*snr.shape, 2)) @ (1, 1j))


def library(rng, candidates=6, views=5, pixels=1):
    return rng.lognormal(0.5, 1, (pixels, views, candidates))


@given(st.floats(0.01, 20))
def test_the_rician_mean_is_scipys(snr):
    assert tuned.rician_mean(np.array(snr)) == pytest.approx(stats.rice(snr).mean(), rel=1e-6)


@given(st.floats(-3, 4))
def test_ln_i0_is_exact_and_the_papers_form_is_near(power):
    v = 10.0**power
    exact = np.log(special.i0e(v)) + v
    assert tuned.log_i0(v) == pytest.approx(exact, rel=1e-5)
    assert tuned.approximate_log_i0(v) == pytest.approx(exact, rel=0.045)


@given(seeds, st.booleans())
def test_the_pruned_matched_filter_is_equations_3_11_to_3_15(seed, exact):
    rng = np.random.default_rng(seed)
    snr = library(rng, pixels=3)
    snr[..., 1] = snr[..., 0]
    x = rician(rng, snr[..., rng.integers(6, size=20)].transpose(2, 0, 1))
    g = (lambda v: np.log(special.i0e(v)) + v) if exact else (lambda v: np.hypot(2, v) - 2)
    z = g(x[..., None] * snr).sum(axis=2) / g(tuned.rician_mean(snr) * snr).sum(axis=1)
    score, named = tuned.matched_filter(snr, exact=exact)(x)
    np.testing.assert_allclose(score, z.max(axis=2), rtol=1e-4)
    np.testing.assert_allclose(np.take_along_axis(z, named[..., None], 2)[..., 0], score, 1e-4)
    assert tuned.needed_candidates(snr, tuned.expected_sum(snr)).sum() < 6


@given(seeds)
def test_a_pruned_candidate_never_has_the_top_score(seed):
    """Near copies, and measurements from far under to far over them, are the hardest case."""
    rng = np.random.default_rng(seed)
    snr = library(rng, 1, 2) * rng.lognormal(0, 0.3, (1, 2, 12))
    x = rng.lognormal(0, 3, (500, 1, 2))
    each = np.array([tuned.matched_filter(snr[..., [k]])(x)[0] for k in range(12)])
    np.testing.assert_allclose(tuned.matched_filter(snr)(x)[0], each.max(axis=0), rtol=1e-4)


@pytest.mark.parametrize("rule", ["best_view", "matched_filter"])
def test_a_candidates_expected_response_is_1_and_that_of_noise_is_not(rule):
    rng = np.random.default_rng(0)
    snr = np.array([1.0, 5, 3])[None, :, None]
    test, flaw = library_test(rule, snr), np.tile(snr[..., 0], (4000, 1, 1))
    assert test(rician(rng, flaw))[0].mean() == pytest.approx(1, abs=0.015)
    assert test(rician(rng, 0 * flaw))[0].mean() < 0.3


def test_best_views_are_the_strongest_of_each_candidate_or_of_their_mean():
    snr, x = np.array([[[9.0, 0], [7, 7], [0, 8]]]), np.array([[[2.0, 3, 4]]])
    z, named = tuned.best_view(snr)(x)
    assert (z.item(), named.item()) == (pytest.approx(4 / stats.rice(8).mean()), 1)
    assert tuned.mean_best_view(snr)(x)[0].item() == pytest.approx(3 / stats.rice(7).mean())


@given(seeds)
def test_the_mixture_is_the_mean_likelihood_ratio_by_quadrature(seed):
    rng = np.random.default_rng(seed)
    snr = library(rng, 3, 4).clip(max=6)
    x, errors = rician(rng, snr[0, :, 0]), np.linspace(-18, 18, 721)
    ratios = []
    for gain in (1, 10 ** (-6 / 20)):
        amplitude = gain * snr[0, ..., None] * 10 ** (errors / 20)
        density = stats.rice.pdf(x[:, None, None], amplitude) * stats.norm.pdf(errors, 0, 3)
        each = integrate.trapezoid(density, errors) / stats.rayleigh.pdf(x)[:, None]
        ratios.append(each.prod(axis=0).mean())
    z = likelihood_mixture(snr, gains_db={0: 3, -6: 1})(x[None, None])[0].item()
    assert z * abs(z) / 2 == pytest.approx(np.log(np.dot(ratios, (0.75, 0.25))), abs=0.1)


def test_the_mixture_names_the_flaw_and_is_finite_for_a_huge_one():
    rng = np.random.default_rng(0)
    snr = 8 * np.eye(5)[None] + 1
    for gain in (1, 1e3):
        z, named = likelihood_mixture(gain * snr)(rician(rng, gain * snr.transpose(2, 0, 1)))
        assert np.isfinite(z).all() and list(named.ravel()) == [0, 1, 2, 3, 4]


def test_a_resel_gathers_its_neighbours_and_keeps_the_mask():
    views = np.zeros((1, 9, 9))
    views[0, 4, 4], views[0, 4, 5] = 3, np.nan
    gathered = resel_maxima(views, 4)
    assert (gathered == 3).sum() == 24 and np.isnan(gathered).sum() == 1


@pytest.mark.parametrize("rule", ["multiple_matched_filter", "likelihood_mixture"])
def test_p_values_of_a_frame_are_uniform_unless_the_noise_has_risen(rule):
    rng, grid = np.random.default_rng(1), square(24)
    frames = rng.rayleigh(size=(340, 4, 24, 24))
    expected = np.broadcast_to(library(rng, 3, 4).T[..., None], (3, 4, 24, 24))
    detect = detector(calibrate(frames[:40], grid), grid, Fusion(rule), expected)

    def p_values(gain):
        return np.array([detect(gain * frame).indications.p_value[0] for frame in frames[40:]])

    check_uniform(p_values(1), tolerance=1.3)
    with pytest.raises(InputError, match="uniform"):
        check_uniform(p_values(1.15), tolerance=1.3)


@pytest.mark.parametrize(
    "rule", ["multiple_best_view", "multiple_matched_filter", "likelihood_mixture"]
)
def test_the_tuned_detectors_conform(rule):
    check_method(pixel_methods.fuse, "multiview_library", parameters={"rule": rule}, examples=1)
