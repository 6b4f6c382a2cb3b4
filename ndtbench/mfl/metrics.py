"""Errors that do not shrink when sound wall is added to a record, as the RMSE does."""

from functools import partial

import numpy as np

from ndtbench.metrics import Metric, mean_error, rmse_of
from ndtcore.arrays import Array
from ndtcore.mfl.records import SOUND


def _inside(estimate: Array, truth: Array) -> float:
    lost = truth > SOUND * truth.max()
    return rmse_of(estimate[lost], truth[lost]) if lost.any() else np.nan


def _peak(estimate: Array, truth: Array) -> float:
    return float(abs(estimate.max() - truth.max()))


defect_rmse_cm = Metric(
    "defect_rmse_cm", "RMSE inside the defect (cm)", "lower", partial(mean_error, _inside, 1e2)
)
peak_error_cm = Metric(
    "peak_error_cm", "Peak-depth error (cm)", "lower", partial(mean_error, _peak, 1e2)
)
