"""An interval on a defect's peak depth, calibrated on the errors of cross-validation."""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.mfl.records import Records
from ndtcore.stats.conformal import conformal_threshold

LEVEL = 0.9


@dataclass(frozen=True)
class PeakInterval:
    """An estimated peak is off by at most `margin` * (itself + `typical`), nine times in ten."""

    margin: float
    typical: float

    def around(self, peaks: Array) -> tuple[Array, Array]:
        reach = self.margin * (peaks + self.typical)
        return np.maximum(peaks - reach, 0), peaks + reach


def defect_peaks(records: Records, depths: Array) -> Array:
    """The greatest of `depths` round each training defect."""
    return np.asarray(np.maximum(records.peaks(depths)[records.has_defect], 0))


def calibrate_peaks(records: Records, held_out: Array) -> PeakInterval:
    """The conformal quantile, which holds for defects like those in training.

    With fewer than nine defects the margin is infinite.
    """
    true, estimated = defect_peaks(records, records.depth), defect_peaks(records, held_out)
    errors = np.abs(estimated - true) / (estimated + true.mean())
    return PeakInterval(conformal_threshold(errors, 1 - LEVEL), float(true.mean()))
