"""Metrics that only the multi-view studies use."""

import numpy as np
import pandas as pd

from ndtbench.metrics import Metric, Value, mean_over
from ndtbench.trials import Trial
from ndtcore.arrays import Array
from ndtcore.stats.classification import area_under_roc
from ndtcore.stats.resampling import Draws, rate

_FAR = 5e-3


def _rivals(trial: Trial, distance: float) -> Array:
    """For each flaw, its specimen's highest score that is further than this from every flaw."""
    far = trial.calls[trial.calls["distance"] > distance].groupby("specimen")["score"].max()
    return far.reindex(trial.truth.flaws["specimen"], fill_value=-np.inf).to_numpy()


def _margin(trial: Trial, draws: Draws) -> Value:
    far = _rivals(trial, _FAR)
    ratio = np.where((trial.flaws.values > 0) & (far > 0), trial.flaws.values / far, np.nan)
    return mean_over(trial.flaws.where(20 * np.log10(ratio)), draws)


def _found_first(trial: Trial, draws: Draws) -> Value:
    first = trial.flaws.values > _rivals(trial, trial.truth.tolerance)
    return mean_over(trial.flaws.where(first), draws)


margin_db = Metric("margin_db", "Flaw over all 5 mm away (dB)", "higher", _margin)
found_first = Metric(
    "found_first", "Flaws ahead of all false calls (fraction)", "higher", _found_first
)


def _fresh_alarms(trial: Trial, draws: Draws) -> Value:
    if trial.p_values is None or "threshold" not in trial.truth.role:
        return None
    alarms = trial.clean(trial.p_values <= 0.05, role="threshold")
    return rate(alarms, draws), len(alarms)


fresh_pfa_at_p5 = Metric(
    "fresh_pfa_at_p5", "PFA at p-value 0.05, on single records (fraction)", None, _fresh_alarms
)


def auc_by_label(trial: Trial) -> pd.Series:
    """The AUC of each kind of flaw, in the order in which they first come."""
    by_label = pd.Series(trial.flaws.values).groupby(trial.truth.flaws["label"], sort=False)
    clean = trial.clean().values
    return by_label.agg(lambda scores: area_under_roc(scores.to_numpy(), clean))


def scan_peaks(trial: Trial) -> pd.DataFrame:
    """Section 5b: each frame's scan, y_mm, and peak `inside` and `outside` the flaw's surroundings.

    `level` is the lowest threshold at which its scan has no apparent false positive.
    """
    frames = pd.DataFrame(
        {
            "scan": trial.flaws.units,
            "y_mm": trial.truth.flaws["label"].astype(float),
            "inside": trial.flaws.values,
            "outside": _rivals(trial, trial.truth.tolerance),
        }
    )
    false = frames["outside"].where(frames["outside"] > frames["inside"], -np.inf)
    return frames.assign(level=false.groupby(frames["scan"]).transform("max"))


def _positions_seen(trial: Trial, draws: Draws) -> Value:
    frames = scan_peaks(trial)
    return mean_over(trial.flaws.where((frames["inside"] > frames["level"]).to_numpy()), draws)


positions_seen = Metric(
    "positions_seen",
    "Positions with the flaw, and no false call (fraction)",
    "higher",
    _positions_seen,
)
