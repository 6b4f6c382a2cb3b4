"""Combination of p-values. All work with natural logarithms, so that the far tail survives."""

import math

import numpy as np
from numba import njit

from ndtcore.arrays import Array


def tippett(smallest_log_p: Array, count: Array) -> Array:
    """ln of the chance that the least of `count` independent p-values is as small."""
    with np.errstate(divide="ignore"):
        exact = np.log(-np.expm1(count * np.log1p(-np.exp(smallest_log_p))))
        return np.where(smallest_log_p < -30, smallest_log_p + np.log(count), exact)


def fisher(total: Array, count: Array) -> Array:
    """ln of the chance that `count` independent values of -ln p sum to `total` or more."""
    total, count = np.broadcast_arrays(np.asarray(total, float), np.asarray(count, np.int64))
    return _log_gamma_tail(total.flatten(), count.flatten()).reshape(total.shape)


def weighted_fisher(total: Array, weights: Array, row: Array) -> Array:
    """As `fisher`, for sums with the weights `weights[row]`, by the saddlepoint formula r*.

    The summed intensities of correlated speckle follow this law, with the eigenvalues of the
    coherence matrix as weights. Unlike a scaled chi-square it stays accurate far into the tail.
    """
    return _log_saddlepoint_tail(total.ravel().astype(float), weights, row.ravel()).reshape(
        total.shape
    )


@njit(cache=True, nogil=True, error_model="numpy")
def _log_gamma_tail(totals: Array, counts: Array) -> Array:
    """The tail is exp(-s) times the first terms of the series of exp(s)."""
    result = np.zeros(len(totals))
    for index, total in enumerate(totals):
        series, term, log_scale = 1.0, 1.0, 0.0
        for k in range(1, counts[index]):
            term *= total / k
            series += term
            if series > 1e100:
                log_scale += math.log(series)
                term, series = term / series, 1.0
        result[index] = min(log_scale + math.log(series) - total, 0.0)
    return result


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
def _log_saddlepoint_tail(totals: Array, weight_rows: Array, rows: Array) -> Array:
    result = np.zeros(len(totals))
    for index, total in enumerate(totals):
        weights = weight_rows[rows[index]]
        largest = weights.max()
        if total <= 1e-9 * largest or largest == 0:
            continue
        # 1 / K'(t) is concave, so Newton's method falls to the root from next to the pole.
        tilt, slope, curvature = 1 / largest - 1 / total, 0.0, 0.0
        for _ in range(50):
            slope = curvature = 0.0
            for weight in weights:
                term = weight / max(1 - weight * tilt, 1e-300)
                slope += term
                curvature += term * term
            if abs(slope - total) < 1e-10 * total:
                break
            tilt -= slope * (slope / total - 1) / curvature
        product = 1.0
        for weight in weights:
            product *= 1 - weight * tilt
        root = math.copysign(math.sqrt(max(2 * (tilt * total + math.log(product)), 0.0)), tilt)
        if abs(root) < 1e-3:
            z = root + (weights**3).sum() / (3 * (weights**2).sum() ** 1.5)
        else:
            z = root + math.log(tilt * math.sqrt(curvature) / root) / root
        if z < 30:
            result[index] = math.log(math.erfc(z / math.sqrt(2)) / 2)
        else:
            result[index] = -z * z / 2 - math.log(z * math.sqrt(2 * math.pi)) - 1 / z**2
    return result
