import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from ndtbench.pod import coverage_tables
from ndtcore.stats import detection, resampling
from ndtcore.stats.resampling import Sample, difference, interval, rate, resample

SCORES = st.lists(st.integers(0, 12).map(float), min_size=2, max_size=40).map(np.array)


def samples(*groups):
    starts = np.cumsum([0, *map(len, groups)])
    made = [
        Sample(np.array(g, float), s + np.arange(len(g)))
        for g, s in zip(groups, starts, strict=False)
    ]
    return *made, resample(np.random.default_rng(0), starts[-1], draws=4000)


@given(SCORES, SCORES)
def test_roc_auc_and_pfa_match_scikit_learn_with_ties(flaws, clean):
    labels, scores = np.repeat([1, 0], [len(flaws), len(clean)]), np.append(flaws, clean)
    pfa, pod, _ = metrics.roc_curve(labels, scores, drop_intermediate=False)
    flawed, sound, draws = samples(flaws, clean)
    np.testing.assert_allclose(detection.roc(flaws, clean), [pfa, pod])
    assert detection.auc(flawed, sound, draws)[0] == pytest.approx(
        metrics.roc_auc_score(labels, scores)
    )
    assert detection.pfa_at_pod(flawed, sound, 0.9, draws)[0] == pytest.approx(
        pfa[pod >= 0.9 - 1e-9][0]
    )


@given(SCORES, SCORES, st.floats(0, 1.5))
def test_the_threshold_is_the_lowest_that_keeps_the_false_call_rate(flaws, calls, allowed):
    flawed, false_scores, draws = samples(flaws, calls)
    false = detection.FalseCalls(false_scores, false_scores)
    threshold = detection.threshold_for(false, allowed)
    assert np.mean(calls > threshold) <= allowed + 1e-9
    assert threshold == -np.inf or np.mean(calls >= threshold) > allowed
    pod = detection.pod_at_false_calls(flawed, false, allowed, draws)[0]
    assert pod == pytest.approx(np.mean(flaws > threshold))
    assert detection.false_call_rate(false, threshold, draws)[0] == pytest.approx(
        np.mean(calls > threshold)
    )


def test_a_missed_flaw_is_never_found():
    calls, pod = detection.free_response(np.array([5, 2, -np.inf]), np.array([4.0, 3, 1]), 2)
    np.testing.assert_allclose([calls, pod * 3], [[0, 0, 0.5, 1, 1, 1.5], [0, 1, 1, 1, 2, 2]])


@pytest.mark.parametrize("events", [0, 3, 15, 30])
def test_a_rate_has_the_interval_of_clopper_and_pearson(events):
    found = interval(rate(*samples(np.arange(30) < events)), exact=True)
    expected = stats.binomtest(events, 30).proportion_ci()
    assert (found.estimate, found.low, found.high) == pytest.approx(
        (events / 30, *expected), abs=0.01
    )


def test_copies_of_a_specimen_do_not_narrow_an_interval():
    once, draws = samples(np.arange(30) < 10)
    copied = Sample(np.repeat(once.values, 50), np.repeat(once.units, 50))
    np.testing.assert_allclose(rate(copied, draws), rate(once, draws), atol=1e-5)


def test_pairing_resolves_a_difference_that_separate_intervals_hide():
    better, draws = samples(np.arange(100) < 58)
    first, second = rate(better, draws), rate(better.where(np.arange(100) < 50), draws)
    assert interval(first).low < interval(second).high
    assert 0 < difference(first, second).low < 0.08 < difference(first, second).high


def least_coverage(experiments):
    rows = coverage_tables.interval_coverage(
        np.random.default_rng(0), flaws=[30], experiments=experiments
    )
    return min((row["coverage"] - 0.95) / row["standard_error"] for row in rows)


def test_intervals_cover_from_thirty_flaws():
    assert least_coverage(400) > -3


def test_control_intervals_that_resample_copies_as_if_independent_do_not(monkeypatch):
    def overconfident(rng, units, draws):
        made = resample(rng, units, draws=draws)
        return resampling.Draws((made.weights + 1) / 2, made.unseen / 4, made.upward)

    monkeypatch.setattr(coverage_tables, "resample", overconfident)
    assert least_coverage(100) < -3


def test_exactly_nine_flaws_in_ten_are_a_pod_of_90_percent():
    flawed, sound, draws = samples(np.arange(10), [0.5, 1.5])
    assert detection.pfa_at_pod(flawed, sound, 0.9, draws)[0] == 0.5
