"""Section 3.2 (filters, hits, registration) and section 3.4 (fuzzy scores)."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

from ndtcore.errors import InputError
from ndtcore.hits.evaluation import auc_pr, groove_scores, precision_recall
from ndtcore.hits.extraction import extract_hits
from ndtcore.hits.geometry import Affine, nearest_turn
from ndtcore.hits.preprocessing import PREPROCESSING, wiener
from ndtcore.hits.registration import register
from ndtcore.indications import Indications

SEEDS = st.integers(0, 2**32)


def test_the_wiener_filter_is_scipys_where_edges_play_no_part():
    image = np.pad(np.random.default_rng(0).normal(size=(30, 40)), 3)
    with np.errstate(divide="ignore"):
        expected = signal.wiener(image + 1e-30, 3)
    np.testing.assert_allclose(wiener(image, (3, 3)), expected, atol=1e-9)


@pytest.mark.parametrize("name", PREPROCESSING)
def test_preprocessing_ignores_an_offset_and_the_seam_and_keeps_gaps(name):
    image, pitch = np.random.default_rng(0).normal(size=(12, 300)), np.array([1e-4, 2e-4])
    image[5] = np.nan
    plain = PREPROCESSING[name](image, pitch)
    turned = PREPROCESSING[name](np.roll(image, 77, axis=1) + 10, pitch)
    np.testing.assert_allclose(turned, np.roll(plain, 77, axis=1), atol=1e-8)
    np.testing.assert_array_equal(np.isnan(plain), np.isnan(image))


@pytest.mark.parametrize("level", [0, 0.9, 0.99])
def test_white_noise_gives_hits_at_the_rate_of_order_statistics(level):
    image = np.random.default_rng(0).normal(5, 2, (200, 2000))
    position, snr = extract_hits(image, np.array([1, 3]), np.ones(image.shape, bool), level=level)
    assert len(snr) / image.size == pytest.approx((1 - level**3) / 3, rel=0.02)
    assert snr.min() > stats.norm.ppf(level) - 0.03
    column, row = (position // [1, 3]).astype(int).T
    np.testing.assert_allclose(snr, (image[row, column] - 5) / 2, atol=0.02)


def test_only_the_flaw_free_area_sets_the_background():
    image = np.random.default_rng(0).normal(size=(100, 500))
    image[50:] *= 10
    _, snr = extract_hits(image, np.ones(2), np.indices(image.shape)[0] < 50)
    assert snr.max() == pytest.approx(image.max(), rel=0.03)
    with pytest.raises(InputError, match="flaw-free area"):
        extract_hits(image, np.ones(2), np.zeros(image.shape, bool))


@given(SEEDS, st.sampled_from([2, 3]), st.sampled_from(["rigid", "affine"]))
def test_registration_recovers_a_known_map(seed, axes, model):
    rng = np.random.default_rng(seed)
    matrix = stats.ortho_group.rvs(axes, random_state=rng)  # half of these mirror
    stretch = rng.uniform(0.5, 2, axes) if model == "affine" else 1
    true, own = Affine(matrix * stretch, rng.normal(size=axes)), rng.normal(size=(8, axes))
    fit = register(own, true(own), model=model)
    np.testing.assert_allclose(fit.placement.matrix, true.matrix, atol=1e-9)
    np.testing.assert_allclose(fit.placement.offset, true.offset, atol=1e-9)


@given(SEEDS, st.sampled_from([1, -1]))
def test_landmarks_may_lie_either_side_of_the_seam(seed, direction):
    rng = np.random.default_rng(seed)
    own = rng.random((6, 2)) * (100, 30)
    on_part = (own * (direction, 1) + (rng.uniform(0, 100), 0)) % (100, 99)
    fit = register(own, on_part, circumference=100)
    assert np.abs(nearest_turn(fit.placement(own) - on_part, 100)).max() < 1e-9


@pytest.mark.parametrize("model", ["rigid", "affine"])
def test_the_error_estimates_the_mean_offset_and_plain_residuals_do_not(model):
    rng, errors, residuals = np.random.default_rng(0), [], []
    for _ in range(300):
        own = rng.uniform(0, 100, (6, 2))
        seen = own + rng.normal(0, 0.1, own.shape)
        fit = register(own, seen, model=model)
        errors.append(fit.error)
        residuals.append(np.linalg.norm(fit.placement(own) - seen, axis=1).mean())
    rayleigh_mean = pytest.approx(0.1 * np.sqrt(np.pi / 2), rel=0.07)
    assert np.mean(errors) == rayleigh_mean
    assert np.mean(residuals) != rayleigh_mean


def test_landmarks_on_a_line_fix_no_affine_map():
    line = np.outer(np.arange(5.0), [1, 2])
    with pytest.raises(InputError, match="not on one line"):
        register(line, line, model="affine")


@given(SEEDS)
def test_precision_and_recall_equal_a_count_at_each_threshold(seed):
    rng = np.random.default_rng(seed)
    scores, true, false = rng.integers(9, size=20), rng.random(20), np.sort(rng.integers(9, size=7))
    precision, recall = precision_recall(scores.astype(float), true, false, true.sum())
    levels = np.unique(scores)[::-1, None]
    found = (true * (scores >= levels)).sum(axis=1)
    called = (scores >= levels).sum(axis=1) + (false >= levels).sum(axis=1)
    np.testing.assert_allclose([precision, recall], [found / called, found / true.sum()])


def test_the_area_counts_only_recall_above_one_half():
    area = auc_pr(np.array([1, 0.8, 0.5]), np.array([0.4, 0.6, 0.9]))
    assert area == pytest.approx(0.1 * 0.8 + 0.3 * 0.5)


@pytest.mark.parametrize(
    ("off", "rows", "false", "literal", "by_rows"),
    [
        (0, 5, 0, 0.5, 0.5),
        (0.2, 5, 0, 0.5 * np.exp(-0.5), 0.5),
        (0, 5, 5, 0.25, 0.25),
        (0, 3, 0, 0.5, 0.1),
        (0, 0, 5, 0, 0),
    ],
)
def test_a_grooves_score_in_closed_form(off, rows, false, literal, by_rows):
    on_groove = np.column_stack([np.full(rows, 100 - off), 0.2 * np.arange(rows) - 0.4])
    position = np.vstack([on_groove, np.full((false, 2), 30), [[50, 0]]])
    modes = Indications(position, np.array([1.0] * rows + [2] * false + [9]))
    grooves = np.array([[0, 0], [50, 0]])  # on the seam, and one that is to be ignored
    score, _ = groove_scores(modes, grooves, length=1, row_pitch=0.2, sigma=0.2, circumference=100)
    assert (score.literal, score.rows) == pytest.approx((literal, by_rows))
