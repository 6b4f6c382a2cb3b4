"""One likelihood for signal-response and hit/miss data, and its likelihood-ratio statistic.

POD(x) = F(alpha + beta (x - x0)). A reading y, measured from the threshold, has the index
eta = alpha + beta (x - x0) - tau y, where tau is 1 / sigma. A reading known exactly contributes
ln tau - eta^2 / 2; one known only to lie above or below y contributes ln F(+-eta). A hit is a
reading above 0 and a miss one below. In these parameters the log-likelihood is concave.
"""

import math

import numpy as np
from numba import njit

from ndtcore.arrays import Array

BELOW, EXACT, ABOVE = -1, 0, 1
_compiled = njit(cache=True, nogil=True, error_model="numpy")


@_compiled
def _log_cdf(t: float, logit: bool) -> tuple[float, float, float]:
    """ln F(t), its slope, and minus its curvature."""
    if logit:
        small = math.exp(-abs(t))
        tail = (small if t > 0 else 1.0) / (1 + small)
        return min(t, 0.0) - math.log1p(small), tail, tail * (1 - tail)
    log_density = -t * t / 2 - math.log(2 * math.pi) / 2
    if t < -30:
        return log_density - math.log(-t - 1 / t), -t - 1 / t, 1.0
    cdf = math.erfc(-t / math.sqrt(2)) / 2
    slope = math.exp(log_density) / cdf
    return math.log(cdf), slope, slope * (slope + t)


@_compiled
def _evaluate(
    theta: Array, x: Array, y: Array, side: Array, logit: bool, score: Array, information: Array
) -> float:
    """The log-likelihood. Fills in its gradient and minus its Hessian."""
    score[:], information[:] = 0.0, 0.0
    total, exact = 0.0, 0
    for i in range(len(x)):
        row = (1.0, x[i], -y[i])
        eta = theta[0] + theta[1] * row[1] + theta[2] * row[2]
        if side[i] == EXACT:
            value, slope, weight = -eta * eta / 2, -eta, 1.0
            exact += 1
        else:
            value, slope, weight = _log_cdf(side[i] * eta, logit)
            slope *= side[i]
        total += value
        for j in range(3):
            score[j] += slope * row[j]
            for k in range(3):
                information[j, k] += weight * row[j] * row[k]
    if theta[2] <= 0:
        return -np.inf
    score[2] += exact / theta[2]
    information[2, 2] += exact / theta[2] ** 2
    return total + exact * math.log(theta[2] / math.sqrt(2 * math.pi))


@_compiled
def _newton_step(information: Array, step: Array, first: int) -> None:
    """Solve in place for the parameters from `first` on; those with no information stay."""
    step[:first] = 0.0
    for j in range(first, 3):
        pivot = information[j, j] + 1e-12
        for k in range(first, 3):
            if k != j:
                factor = information[k, j] / pivot
                step[k] -= factor * step[j]
                for m in range(3):
                    information[k, m] -= factor * information[j, m]
    for j in range(first, 3):
        step[j] /= information[j, j] + 1e-12


@_compiled
def maximise(theta: Array, x: Array, y: Array, side: Array, logit: bool, hold_alpha: bool) -> float:
    """Move `theta` (alpha, beta, tau) to the maximum, and return the log-likelihood there."""
    step, score, trial, information = np.empty(3), np.empty(3), np.empty(3), np.empty((3, 3))
    best = _evaluate(theta, x, y, side, logit, score, information)
    for _ in range(100):
        step[:] = score
        _newton_step(information, step, int(hold_alpha))
        if not step[0] * score[0] + step[1] * score[1] + step[2] * score[2] > 1e-11:
            break
        length, value = 1.0, -np.inf
        while not value > best and length > 1e-14:
            for j in range(3):
                trial[j] = theta[j] + length * step[j]
            value = _evaluate(trial, x, y, side, logit, score, information)
            length /= 2
        if not value > best:
            break
        gain, best, theta[:] = value - best, value, trial
        if gain < 1e-7 and best > -1e-4:  # separated: the supremum is 0 and is never reached
            break
    return best


@_compiled
def observed_information(theta: Array, x: Array, y: Array, side: Array, logit: bool) -> Array:
    information = np.empty((3, 3))
    _evaluate(theta, x, y, side, logit, np.empty(3), information)
    return information


@_compiled
def signed_roots(null: Array, x: Array, y: Array, side: Array, logit: bool) -> Array:
    """For each row of `y` and `side`, the signed root of the likelihood ratio at null[0]."""
    roots = np.empty(len(y))
    for row in range(len(y)):
        theta = null.copy()
        held = maximise(theta, x, y[row], side[row], logit, True)
        free = maximise(theta, x, y[row], side[row], logit, False)
        roots[row] = math.copysign(math.sqrt(2 * (free - held)), theta[0] - null[0])
    return roots
