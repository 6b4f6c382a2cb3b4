"""Metrics for measured records, which have known flaws but no flaw-free twins."""

import numpy as np

from ndtbench.metrics import Metric, Value, mean_over
from ndtbench.trials import Trial
from ndtcore.stats.resampling import Draws

_FAR = 5e-3


def _margin(trial: Trial, draws: Draws) -> Value:
    """Each flaw's score over the highest that is more than 5 mm from every flaw."""
    far = trial.calls[trial.calls["distance"] > _FAR].groupby("specimen")["score"].max()
    ratio = trial.flaws.values / far.reindex(trial.truth.flaws["specimen"]).to_numpy()
    return mean_over(trial.flaws.where(20 * np.log10(np.where(ratio > 0, ratio, np.nan))), draws)


def _found_first(trial: Trial, draws: Draws) -> Value:
    """The share of flaws that outscore every false call on their specimen."""
    false = trial.calls[trial.calls["distance"] > trial.truth.tolerance]
    highest = false.groupby("specimen")["score"].max()
    rival = highest.reindex(trial.truth.flaws["specimen"], fill_value=-np.inf).to_numpy()
    return mean_over(trial.flaws.where(trial.flaws.values > rival), draws)


margin_db = Metric("margin_db", "Flaw over all 5 mm away (dB)", "higher", _margin)
found_first = Metric(
    "found_first", "Flaws ahead of all false calls (fraction)", "higher", _found_first
)
