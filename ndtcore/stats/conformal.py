"""Split conformal p-values, and splits that keep the recordings of one part together."""

import math

import numpy as np

from ndtcore.arrays import Array, Mask


def conformal_p_values(scores: Array, calibration: Array) -> Array:
    """The chance that a good part scores as high, from good parts that played no part in the fit.

    It holds on average over calibration sets, whatever the law of the scores.
    """
    as_high = len(calibration) - np.searchsorted(np.sort(calibration), scores)
    return np.asarray((1 + as_high) / (1 + len(calibration)))


def conformal_threshold(calibration: Array, pfa: float) -> float:
    """A score above this has a p-value of `pfa` or less. With too few scores it is infinite."""
    falling = np.concatenate([[np.inf], np.sort(calibration)[::-1], [-np.inf]])
    return float(falling[int(pfa * (len(calibration) + 1) + 1e-9)])


def least_calibration(pfa: float) -> int:
    """With fewer calibration parts than this, no p-value can be as low as `pfa`."""
    return math.ceil(1 / pfa - 1e-9) - 1


def hold_out(rng: np.random.Generator, groups: Array, count: int) -> Mask:
    """Marks every member of `count` groups, which are chosen at random."""
    return np.isin(groups, rng.choice(np.unique(groups), count, replace=False))
