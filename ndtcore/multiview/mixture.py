"""The mean likelihood ratio over a library of flaws. This is not in the paper.

It is the most powerful test if flaws are drawn from the library. Unlike the matched filter it keeps
the term -E^2 / (2 sigma^2), so a faint candidate adds little noise and an echo that is missing
counts against a candidate. Arrays are as in `tuned`.
"""

import math
from collections.abc import Mapping
from functools import cache

import numpy as np
from numba import njit
from scipy import special

from ndtcore.arrays import Array
from ndtcore.multiview.tuned import Test

ERROR_DB = 3.0  # the error of the ray model in one view, from section 3b.iii
# A real flaw is rarely the size of a candidate: the chance of each gain, common to all views.
GAINS_DB = {0: 0.6, 6: 0.08, -6: 0.08, -12: 0.08, -18: 0.08, -24: 0.08}

_STEP_DB, _LOWEST_DB, _HIGHEST_DB = 0.25, -40.0, 110.0
_X_SCALE, _X_DENSITY, _X_NODES = 4.0, 64, 760  # x is tabulated at even steps of asinh(x / 4)


def likelihood_mixture(
    snr: Array, *, error_db: float = ERROR_DB, gains_db: Mapping[int, float] = GAINS_DB
) -> Test:
    """z is sqrt(2 |ln ratio|) with the sign of ln ratio: for a clear flaw, about its SNR."""
    shifts = np.rint(np.array(list(gains_db)) / _STEP_DB).astype(np.int64)
    chances = np.array(list(gains_db.values())) / sum(gains_db.values())
    # Each column holds all the gains side by side, so that one look-up serves them all.
    table = _log_densities(error_db)
    columns = np.add.outer(np.arange(table.shape[1]), shifts).clip(0, table.shape[1] - 1)
    table = np.ascontiguousarray(table[:, columns])
    level = (20 * np.log10(np.maximum(snr, 1e-9)) - _LOWEST_DB) / _STEP_DB
    column = np.ascontiguousarray(np.rint(level).clip(0, table.shape[1] - 1), np.uint16)
    log_prior = np.log(chances / snr.shape[2]).astype(np.float32)

    def test(x: Array) -> tuple[Array, Array]:
        row = np.minimum(_X_DENSITY * np.arcsinh(x / _X_SCALE), _X_NODES - 1.001)
        log_density, candidate = _mix(np.ascontiguousarray(row, "f4"), column, table, log_prior)
        log_ratio = log_density + np.square(x, dtype=float).sum(axis=2) / 2
        return np.sign(log_ratio) * np.sqrt(2 * np.abs(log_ratio)), candidate

    return test


@cache
def _log_densities(error_db: float) -> Array:
    """ln of eq. 3.7 over x, averaged over a lognormal error in E; (nodes of x, nodes of E)."""
    decibels = np.arange(_LOWEST_DB, _HIGHEST_DB, _STEP_DB)
    amplitude = 10 ** (decibels / 20)
    x = _X_SCALE * np.sinh(np.arange(_X_NODES) / _X_DENSITY)[:, None]
    # Where the nodes are further apart than the noise is wide, the noise is widened to match.
    width = np.maximum(0.8 * amplitude * (10 ** (_STEP_DB / 20) - 1), 1)
    rice = special.i0e(x * amplitude) * np.exp(-(((x - amplitude) / width) ** 2) / 2) / width
    error = np.exp(-((np.subtract.outer(decibels, decibels) / max(error_db, 1e-3)) ** 2) / 2)
    rice, error = (np.where(part > 1e-150, part, 0) for part in (rice, error))  # denormals are slow
    return np.asarray(np.log(np.maximum(rice @ (error / error.sum(axis=0)), 1e-300)), np.float32)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _mix(row: Array, column: Array, table: Array, log_prior: Array) -> tuple[Array, Array]:
    mixed, best = np.empty(row.shape[:2]), np.empty(row.shape[:2], np.int64)
    candidates, gains = column.shape[2], len(log_prior)
    total = np.empty((candidates, gains), np.float32)
    for frame in range(len(row)):
        for pixel in range(len(column)):
            total[:] = 0
            for view in range(column.shape[1]):
                low = np.uint32(row[frame, pixel, view])
                share, high = row[frame, pixel, view] - np.float32(low), low + np.uint32(1)
                for candidate in range(candidates):
                    at = column[pixel, view, candidate]
                    for gain in range(gains):
                        below = table[low, at, gain]
                        total[candidate, gain] += below + share * (table[high, at, gain] - below)
            mixed[frame, pixel], best[frame, pixel] = _log_mean(total, log_prior)
    return mixed, best


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def _log_mean(log_densities: Array, log_prior: Array) -> tuple[float, int]:
    """And the candidate that adds most to it."""
    top, total, most, best = log_densities.max(), 0.0, -1.0, 0
    for candidate in range(len(log_densities)):
        own = 0.0
        for gain in range(len(log_prior)):
            lag = log_densities[candidate, gain] - top
            if lag > -16:
                own += math.exp(lag + log_prior[gain])
        total += own
        if own > most:
            most, best = own, candidate
    return top + math.log(total), best
