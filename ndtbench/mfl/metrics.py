"""Errors that do not shrink when sound wall is added to a record, as the RMSE does."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ndtbench.metrics import Metric, Value, mean_over, profile_errors
from ndtbench.trials import Trial
from ndtcore.arrays import Array
from ndtcore.mfl.records import SOUND
from ndtcore.stats.resampling import Draws


def _inside(estimate: Array, truth: Array) -> float:
    errors = (estimate - truth)[truth > SOUND * truth.max()]
    return float(100 * np.sqrt(np.mean(errors**2))) if len(errors) else np.nan


def _peak(estimate: Array, truth: Array) -> float:
    return float(100 * abs(estimate.max() - truth.max()))


def _mean_of(error: Callable[[Array, Array], float], trial: Trial, draws: Draws) -> Value:
    return mean_over(profile_errors(trial, error), draws)


defect_rmse_cm = Metric(
    "defect_rmse_cm", "RMSE inside the defect (cm)", "lower", partial(_mean_of, _inside)
)
peak_error_cm = Metric("peak_error_cm", "Peak-depth error (cm)", "lower", partial(_mean_of, _peak))
