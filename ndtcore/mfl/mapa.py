"""The multi-power affine projection algorithm (MAPA) of Han and others (2014), eqs. 2 to 12.

LMS, NLMS and the plain affine projection algorithm (APA) are special cases of it.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numba import njit

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.mfl.filters import Filter, regressors
from ndtcore.mfl.records import FOLDS, Records

_MUS = (1.0, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003)
_GAMMAS = (1e-5, 1e-3, 0.1, 1.0, 10.0, 100.0)
_DIVERGED = 100  # times the error of predicting zero
_MOST_WEIGHTS, _MOST_REUSE = 256, 64


@dataclass(frozen=True)
class Mapa:
    """The paper's Table 1: N1, N2, L1, L2, P, mu and gamma.

    Without `normalised`, eq. 11 has no inverse. The paper has no `bias` and does not `clip` its
    estimates at zero.
    """

    past: int = 4
    future: int = 4
    reuse_past: int = 3
    reuse_future: int = 3
    powers: int = 2
    mu: float = 0.1
    gamma: float = 1e-5
    normalised: bool = True
    bias: bool = False
    clip: bool = False

    def __post_init__(self) -> None:
        if min(self.past, self.future, self.reuse_past, self.reuse_future, self.powers - 1) < 0:
            raise InputError("taps and reuse cannot be negative, and the power is 1 or more")
        if (self.past + self.future + 1) * self.powers > _MOST_WEIGHTS or self.order > _MOST_REUSE:
            raise InputError(f"the limits are {_MOST_WEIGHTS} weights and {_MOST_REUSE} columns")
        if not (0 < self.mu < np.inf and 0 < self.gamma < np.inf):
            raise InputError("mu and gamma must be finite and above 0")

    @property
    def order(self) -> int:
        """The number of columns of eq. 3."""
        return self.reuse_past + self.reuse_future + 1


TABLE_1 = Mapa()
APA = Mapa(past=8, future=0, reuse_past=6, reuse_future=0, powers=1)
NLMS = replace(APA, reuse_past=0)
LMS = replace(NLMS, normalised=False)
FILTERS = {"mapa": TABLE_1, "apa": APA, "nlms": NLMS, "lms": LMS}


def input_rows(records: Records, settings: Mapa) -> Array:
    """A(k) of eq. 3 for every k."""
    windows = records.windows(settings.past, settings.future)
    return regressors(windows, settings.powers, bias=settings.bias)


def input_matrix(rows: Array, k: int, settings: Mapa) -> Array:
    """X_mp(k) of eq. 3, whose columns are A(k + L2) down to A(k - L1). With P = 1 it is eq. 2."""
    return rows[k - settings.reuse_past : k + settings.reuse_future + 1][::-1].T


def adapt(rows: Array, depth: Array, newest: Array, settings: Mapa) -> Array:
    """The weights after eq. 11 at each k + L2 in `newest`, from w(0) = 0."""
    if len(newest) and not settings.order - 1 <= newest.min() <= newest.max() < len(depth):
        raise InputError("each update needs a full block of samples")
    mu, gamma = float(settings.mu), float(settings.gamma)
    return _adapt(rows, depth, newest, settings.order, mu, gamma, settings.normalised)


def mapa_train(records: Records, settings: Mapa = TABLE_1) -> Filter:
    """Steps 1 to 4: one pass over the records in their order, keeping the last weights."""
    rows = input_rows(records, settings)
    weights = adapt(rows, records.depth, full_blocks(records, settings), settings)
    if not _error(records, outputs(rows, weights, settings)) < _DIVERGED * records.rmse(
        np.zeros(1)
    ):
        raise InputError(
            f"the filter diverged at mu = {settings.mu:g}, gamma = {settings.gamma:g}: "
            "lower mu (it must be under 2) or raise gamma"
        )
    shape = len(records.signal), -1, settings.powers
    taps, bias = np.split(weights, [len(weights) - settings.bias])
    floor = 0.0 if settings.clip else -np.inf
    return Filter(taps.reshape(shape), settings.future, records.scale, float(bias.sum()), floor)


def held_out(records: Records, settings: Mapa, rows: Array | None = None) -> Array:
    """Each fold's depths, as estimated by a filter that was trained on the other folds."""
    rows = input_rows(records, settings) if rows is None else rows
    newest = full_blocks(records, settings)
    ends = records.fold[newest], records.fold[newest - settings.order + 1]
    weights = [
        adapt(rows, records.depth, newest[(ends[0] != fold) & (ends[1] != fold)], settings)
        for fold in range(FOLDS)
    ]
    estimates = outputs(rows, np.transpose(weights), settings)
    return np.asarray(estimates[np.arange(len(rows)), records.fold])


def tuned(records: Records, settings: Mapa = TABLE_1) -> Mapa:
    """The mu and gamma with the least cross-validated RMSE."""
    rows, gammas = input_rows(records, settings), _GAMMAS if settings.normalised else _GAMMAS[:1]
    candidates = [replace(settings, mu=mu, gamma=gamma) for mu, gamma in product(_MUS, gammas)]
    return min(candidates, key=lambda one: _error(records, held_out(records, one, rows)))


def full_blocks(records: Records, settings: Mapa) -> Array:
    """The samples that end a block of eq. 3 within one record."""
    full: Mask = np.arange(len(records.depth)) - records.limits[0] >= settings.order - 1
    if not full.any():
        raise InputError(f"no record has the {settings.order} samples that one update needs")
    return np.flatnonzero(full)


@np.errstate(all="ignore")
def outputs(rows: Array, weights: Array, settings: Mapa) -> Array:
    return np.asarray(np.maximum(rows @ weights, 0 if settings.clip else -np.inf))


@np.errstate(all="ignore")
def _error(records: Records, estimate: Array) -> float:
    return float(np.nan_to_num(records.rmse(estimate), nan=np.inf))


_compiled = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")


@_compiled
def _adapt(
    rows: Array, depth: Array, newest: Array, order: int, mu: float, gamma: float, normalised: bool
) -> Array:
    """Successive blocks share all but one column, and so all but one row of their Gram matrix."""
    size = np.uint64(rows.shape[1])  # unsigned indices need no test for wrapping round
    weights, errors = np.zeros(rows.shape[1]), np.empty(order)
    gram, factor = np.zeros((order, order)), np.zeros((order, order))
    previous = -2
    for last in newest:
        first = last - order + 1
        kept = order - 1 if last == previous + 1 else 0
        previous = last
        for i in range(order):
            row, output = np.uint64(first + i), 0.0
            for n in range(size):
                output += rows[row, n] * weights[n]  # eq. 4
            errors[i] = depth[row] - output  # eq. 5
            for j in range(i + 1):
                if i < kept:
                    gram[i, j] = gram[i + 1, j + 1]
                    continue
                other, inner = np.uint64(first + j), 0.0
                for n in range(size):
                    inner += rows[row, n] * rows[other, n]
                gram[i, j] = inner
        if normalised:
            _solve(gram, gamma, factor, errors)
        for i in range(order):
            row, step = np.uint64(first + i), mu * errors[i]
            for n in range(size):
                weights[n] += step * rows[row, n]  # eq. 11
    return weights


@_compiled
def _solve(gram: Array, gamma: float, factor: Array, errors: Array) -> None:
    """Replace `errors` with (gram + gamma I)^-1 errors, by elimination in the lower triangle."""
    order = len(errors)
    for i in range(order):
        for j in range(i + 1):
            factor[i, j] = gram[i, j]
    for pivot in range(order):
        inverse = 1 / (factor[pivot, pivot] + gamma)
        for i in range(pivot + 1, order):
            ratio = factor[pivot, i] = factor[i, pivot] * inverse
            errors[i] -= ratio * errors[pivot]
            for j in range(pivot + 1, i + 1):
                factor[i, j] -= ratio * factor[j, pivot]
        errors[pivot] *= inverse
    for i in range(order - 1, 0, -1):
        for j in range(i):
            errors[j] -= factor[j, i] * errors[i]
