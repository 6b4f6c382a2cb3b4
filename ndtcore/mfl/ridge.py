"""Ridge regression with a cross-validated penalty, and `wide_ridge`, the filter that it fits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.mfl.filters import Filter, regressors
from ndtcore.mfl.records import FOLDS, Records, mirrored

LEAST_DEFECTS = 10
_PENALTIES = np.logspace(-13, -4, 7)  # times the trace of the Gram matrix
_BLOCK = 2048
HALF_WINDOW, POWERS = 16, 3
_MIRROR_TOLERANCE = 1.05


@dataclass(frozen=True)
class Ridge:
    """`held_out` has each fold's depths as the other folds estimate them, and `rmse` its error."""

    weights: Array
    held_out: Array
    rmse: float


def fit_ridge(
    records: Records, features: Callable[[Array], Array], origin: Array | None = None
) -> Ridge:
    """`features` gives a row for each sample number. Estimates are clipped at zero.

    A feature that was made from a sample has its fold in `origin`, and is held out with it.
    """
    if (defects := records.has_defect.sum()) < LEAST_DEFECTS:
        raise InputError(f"training needs {LEAST_DEFECTS} defects or more, and has {defects}")
    size = features(np.arange(1)).shape[1]
    grams, moments = np.zeros((FOLDS, size, size)), np.zeros((FOLDS, size))
    for fold, samples in _blocks(records):
        rows = features(samples)
        grams[fold] += rows.T @ rows
        moments[fold] += records.depth[samples] @ rows
    gram, moment, penalties = grams.sum(0), moments.sum(0), _PENALTIES * grams.sum(0).trace()

    origin = np.full(size, -1) if origin is None else origin
    weights = [
        _solutions(gram - grams[fold], moment - moments[fold], origin != fold, penalties)
        for fold in range(FOLDS)
    ]
    held_out = np.empty((len(penalties), len(records.depth)))
    for fold, samples in _blocks(records):
        held_out[:, samples] = np.maximum(weights[fold] @ features(samples).T, 0)
    best = int(np.argmin([records.rmse(estimate) for estimate in held_out]))
    (final,) = _solutions(gram, moment, np.ones(size, bool), penalties[[best]])
    return Ridge(final, held_out[best], records.rmse(held_out[best]))


def _blocks(records: Records) -> Iterator[tuple[int, Array]]:
    for fold in range(FOLDS):
        samples = np.flatnonzero(records.fold == fold)
        for start in range(0, len(samples), _BLOCK):
            yield fold, samples[start : start + _BLOCK]


def _solutions(gram: Array, moment: Array, used: Mask, penalties: Array) -> Array:
    weights, gram = np.zeros((len(penalties), len(moment))), gram[np.ix_(used, used)]
    for row, penalty in zip(weights, penalties, strict=True):
        penalised = gram.copy()
        penalised[np.diag_indices_from(gram)] += penalty
        factor = cho_factor(penalised.T, overwrite_a=True, check_finite=False)
        row[used] = cho_solve(factor, moment[used], check_finite=False)
    return weights


def wide_ridge(records: Records) -> tuple[Filter, Array]:
    """MAPA's filter with 33 taps, three powers and a bias; and its held-out estimates."""
    fit, mirror = _wide_fit(records)
    weights, bias = fit.weights[:-1].reshape(len(records.signal), -1, POWERS), fit.weights[-1]
    if mirror:
        signs = regressors(mirrored(np.ones((1, *weights.shape[:2]))), POWERS)
        weights, bias = weights + signs.reshape(weights.shape) * weights[:, ::-1], 2 * bias
    return Filter(weights, HALF_WINDOW, records.scale, float(bias), 0.0), fit.held_out


def has_mirror_symmetry(records: Records) -> bool:
    """Whether assuming so does no harm. A fast scan, or a tilted sensor, breaks the symmetry."""
    return _wide_fit(records)[1]


def _wide_fit(records: Records) -> tuple[Ridge, bool]:
    windows = records.windows(HALF_WINDOW, HALF_WINDOW)

    def plain(samples: Array) -> Array:
        return regressors(windows[samples], POWERS, bias=True)

    def symmetric(samples: Array) -> Array:
        image = regressors(mirrored(windows[samples]), POWERS, bias=True)
        return np.asarray(plain(samples) + image)

    free, tied = fit_ridge(records, plain), fit_ridge(records, symmetric)
    return (tied, True) if tied.rmse <= _MIRROR_TOLERANCE * free.rmse else (free, False)
