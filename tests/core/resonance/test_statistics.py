import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import matthews_corrcoef, roc_auc_score

from ndtbench.conformance import check_uniform
from ndtbench.resonance.published import TABLES_5_AND_6
from ndtcore.errors import InputError
from ndtcore.resonance.examples import Examples
from ndtcore.stats import classification as stats
from ndtcore.stats.conformal import conformal_p_values, hold_out, least_calibration

seeds = st.integers(0, 2**32)


@pytest.mark.parametrize(("counts", "printed"), TABLES_5_AND_6.items())
def test_the_counts_give_every_figure_of_tables_5_and_6(counts, printed):
    bar = stats.balanced_accuracy_on_grid(counts)
    ours = bar.estimate, bar.estimate - bar.low, bar.high - bar.estimate
    assert (*(round(100 * x, 2) for x in ours), round(stats.matthews(counts), 4)) == printed


@pytest.mark.parametrize("counts", [(160, 0, 100, 0), (212, 28, 100, 13), (4, 0, 1, 0)])
def test_the_exact_interval_matches_sampling(counts):
    rng, counts = np.random.default_rng(0), stats.Confusion(*counts)
    draws = np.mean([rng.beta(a, b, 200_000) for a, b in counts.posteriors], axis=0)
    bar = stats.balanced_accuracy(counts)
    expected = draws.mean(), *np.quantile(draws, [0.025, 0.975])
    assert (bar.estimate, bar.low, bar.high) == pytest.approx(expected, abs=0.02 * draws.std())


@given(seeds)
def test_mcc_and_auc_match_scikit_learn_and_the_errors_are_equal(seed):
    rng = np.random.default_rng(seed)
    flawed, clean = rng.normal(1, 1, 40), rng.normal(0, 1, 40)
    truth, scores = np.repeat([1, 0], 40), np.append(flawed, clean)
    threshold = stats.equal_error_threshold(flawed, clean)
    counts = stats.confusion(flawed, clean, threshold)
    assert counts.misses == counts.false_alarms
    assert stats.matthews(counts) == pytest.approx(matthews_corrcoef(truth, scores > threshold))
    tied = stats.area_under_roc(flawed.round(), clean.round())
    assert tied == pytest.approx(roc_auc_score(truth, scores.round()))


def test_the_margin_is_that_of_equation_1():
    ok, unk = np.array([0.7, 0.9]), np.array([0.1, 0.3])
    assert stats.margin(-unk, -ok) == pytest.approx((0.7 - 0.3) / (0.9 - 0.1))
    assert stats.equal_error_threshold(-unk, -ok) == pytest.approx(-0.5)
    assert stats.margin(-ok, -unk) < 0


@given(st.lists(st.integers(0, 30), min_size=1), seeds)
def test_no_wheel_is_on_both_sides_of_a_grouped_split(wheels, seed):
    rng, groups = np.random.default_rng(seed), np.array([*wheels, 31, 32, 33, 34])
    examples = Examples(groups, groups % 2 == 0, groups)
    for held in hold_out(rng, groups, 3), examples.validation(rng):
        assert held.any() and not held.all()
        assert not set(groups[held]) & set(groups[~held])


@given(seeds)
def test_conformal_p_values_are_uniform_over_calibration_sets(seed):
    scores = np.random.default_rng(seed).lognormal(size=(1000, 100))
    check_uniform(np.array([conformal_p_values(row[0], row[1:]) for row in scores]))
    with pytest.raises(InputError):  # calibration scores that were fitted on are too low
        check_uniform(np.array([conformal_p_values(row[0], row[1:] / 2) for row in scores]))


@pytest.mark.parametrize(("pfa", "least"), [(0.05, 19), (0.01, 99), (0.3, 3), (1 / 49, 48)])
def test_the_least_calibration_set_just_reaches_the_rate(pfa, least):
    assert least_calibration(pfa) == least
    enough, short = (conformal_p_values(1, np.zeros(count)) for count in (least, least - 1))
    assert enough <= pfa < short


def test_a_tie_with_a_calibration_score_counts_against_an_alarm():
    calibration = np.array([1, 2, 2, 3])
    assert conformal_p_values(np.array([0, 2, 3, 4]), calibration).tolist() == [1, 0.8, 0.4, 0.2]
