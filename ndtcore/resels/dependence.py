"""A correction of Fisher's test, for channels that share some of their noise."""

import numpy as np
from scipy import special

from ndtcore.arrays import Array
from ndtcore.resels.field import Field
from ndtcore.stats.combination import fisher, weighted_fisher

_CAP = 5.0  # on a surprise, so that flaws, which do coincide, hardly count
_RINGS_AT_ONCE = 256
_TOTALS = np.append(0, np.geomspace(1e-3, 1e15, 4000))


def channel_correlation(field: Field, surprise: Array) -> Array:
    """Between the surprises of each pair of channels, over the rings that both see."""
    products, squares = np.zeros((2, len(surprise), len(surprise)))
    for first in range(0, len(field.cells), _RINGS_AT_ONCE):
        starts = field.starts[first : first + _RINGS_AT_ONCE + 1]
        sizes, within = np.diff(starts), starts[:-1] - starts[0]
        capped = np.minimum(surprise[:, starts[0] : starts[-1]], _CAP)
        capped -= np.repeat(np.add.reduceat(capped, within, axis=1) / sizes, sizes, axis=1)
        products += capped @ capped.T
        seen = field.seen[:, first : first + _RINGS_AT_ONCE]
        squares += np.add.reduceat(capped**2, within, axis=1) @ seen.T
    return np.asarray(products / np.sqrt(squares * squares.T).clip(1e-9))


def corrected(log_p: Array, field: Field, correlation: Array) -> Array:
    """Each ln p is taken back to the continuous sum that would give it, and that sum is judged
    by a law that allows for the correlation. Only a positive correlation is heeded.
    """
    shared = correlation.clip(0)
    np.fill_diagonal(shared, 1)
    sets, set_of_ring = np.unique(field.seen.T, axis=0, return_inverse=True)
    set_of_resel, result = np.repeat(set_of_ring, np.diff(field.starts)), log_p.copy()
    ends = np.cumsum(np.bincount(set_of_resel))
    members = np.split(np.argsort(set_of_resel, kind="stable"), ends[:-1])
    for channels, own in zip(sets, members, strict=True):
        if (count := channels.sum()) > 1:
            dependent = _log_dependent_tail(shared[np.ix_(channels, channels)])
            result[own] = np.interp(-log_p[own], -fisher(_TOTALS, count), dependent)
    return result


def _log_dependent_tail(correlation: Array) -> Array:
    """At _TOTALS, midway between two laws with the right mean and variance: Brown's gamma, whose
    tail is too light for shared grains, and that of correlated speckle, which is too heavy.
    """
    inflation = correlation.sum() / len(correlation)
    brown = _log_gamma_tail(len(correlation) / inflation, _TOTALS / inflation)
    weights = np.linalg.eigvalsh(np.sqrt(correlation)).clip(0)
    speckle = weighted_fisher(_TOTALS, weights[None], np.zeros(len(_TOTALS), int))
    return np.asarray((brown + speckle) / 2)


def _log_gamma_tail(shape: float, x: Array) -> Array:
    """Where the tail would underflow, by the first term of its continued fraction."""
    near, far = np.minimum(x, 600), np.maximum(x, 600)
    fraction = shape * np.log(far) - far - np.log(far + 1 - shape) - special.gammaln(shape)
    return np.asarray(np.where(x < 600, np.log(special.gammaincc(shape, near)), fraction))
