"""The paper's metrics (section 4.1), on the scores of all five folds pooled.

Its threshold is that of equal error rates on those same scores. With several sets of five wheels,
each is an experiment of its own, and a metric is their mean.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ndtbench.metrics import Metric, Value, mean_over
from ndtbench.trials import Trial
from ndtcore.arrays import Array
from ndtcore.stats import classification
from ndtcore.stats.classification import Confusion
from ndtcore.stats.resampling import Draws, Interval, Sample

_WHEELS = 5


def experiments(trial: Trial) -> Iterator[tuple[Array, Array]]:
    """The scores of the defective and of the intact recordings, for each set of five wheels."""
    clean, flaws = trial.clean(), trial.truth.flaws.assign(score=trial.flaws.values)
    for number, own in flaws.groupby(trial.flaws.units // _WHEELS):
        # A binary classifier tests a recording once, and gives that score for all five rounds.
        once = own.drop_duplicates(["label", "score"])
        flawed = once if once["label"].is_unique else own
        yield flawed["score"].to_numpy(), clean.values[clean.units // _WHEELS == number]


def at_equal_errors(flawed: Array, clean: Array) -> Confusion:
    threshold = classification.equal_error_threshold(flawed, clean)
    return classification.confusion(flawed, clean, threshold)


def _bar(flawed: Array, clean: Array) -> Interval:
    found = classification.balanced_accuracy_on_grid(at_equal_errors(flawed, clean))
    return Interval(100 * found.estimate, 100 * found.low, 100 * found.high)


def _mcc(flawed: Array, clean: Array) -> Interval:
    return Interval(classification.matthews(at_equal_errors(flawed, clean)))


def _auc(flawed: Array, clean: Array) -> Interval:
    return Interval(classification.area_under_roc(flawed, clean))


def _margin(flawed: Array, clean: Array) -> Interval:
    return Interval(100 * classification.margin(flawed, clean))


def _over_experiments(
    figure: Callable[[Array, Array], Interval], trial: Trial, draws: Draws
) -> Value:
    pairs = list(experiments(trial))
    if len(pairs) == 1:
        return figure(*pairs[0]), sum(map(len, pairs[0]))
    values = np.array([figure(*pair).estimate for pair in pairs])
    return mean_over(Sample(values, _WHEELS * np.arange(len(pairs))), draws)


bar = Metric("bar", "Balanced accuracy (%)", "higher", partial(_over_experiments, _bar))
mcc = Metric("mcc", "MCC (correlation)", "higher", partial(_over_experiments, _mcc))
auc = Metric("auc", "AUC (probability)", "higher", partial(_over_experiments, _auc))
margin = Metric("margin", "Margin, eq. 1 (%)", "higher", partial(_over_experiments, _margin))
