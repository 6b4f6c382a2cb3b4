"""The paper's detectors for named flaws (sections 3b.ii and 3b.iii).

`snr` is E / sigma, (pixels, views, candidates), and 0 where a view is masked. Each function returns
the test of that library. A test takes x / sigma, (frames, pixels, views), also 0 where masked, and
gives z and the number of the candidate behind it, each (frames, pixels).
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numba import njit
from scipy import special

from ndtcore.arrays import Array, Mask

Test: TypeAlias = Callable[[Array], tuple[Array, Array]]

V0 = 2.0


def rician_mean(snr: Array) -> Array:
    """Eq. 3.8 over sigma, in its exact form."""
    quarter = snr**2 / 4
    bessels = (1 + 2 * quarter) * special.i0e(quarter) + 2 * quarter * special.i1e(quarter)
    return np.asarray(math.sqrt(math.pi / 2) * bessels)


def best_view(snr: Array) -> Test:
    """Eqs. 3.9 and 3.10 for each candidate, and eq. 3.14 over them all."""
    view, top = snr.argmax(axis=1), snr.max(axis=1)
    weight = np.where(top > 0, 1 / rician_mean(top), 0)

    def test(x: Array) -> tuple[Array, Array]:
        z = np.take_along_axis(x, view[None], axis=2) * weight
        return z.max(axis=2), z.argmax(axis=2)

    return test


def mean_best_view(snr: Array) -> Test:
    """Eq. 3.13. It names no candidate: all are numbered 0."""
    return best_view(snr.mean(axis=2, keepdims=True))


def matched_filter(snr: Array, *, exact: bool = False) -> Test:
    """Eqs. 3.11 and 3.12 for each candidate, and eq. 3.15 over them all.

    `exact` uses ln I0 itself, in place of the paper's approximation.
    """
    expected = expected_sum(snr, exact=exact)
    kept = needed_candidates(snr, expected)
    weight = np.divide(1, expected, where=expected > 0, out=np.zeros_like(expected))
    snr, weight = (np.ascontiguousarray(a[..., kept], np.float32) for a in (snr, weight))

    def test(x: Array) -> tuple[Array, Array]:
        z, candidate = _highest_sum(np.ascontiguousarray(x, np.float32), snr, weight, exact)
        return z, np.flatnonzero(kept)[candidate]

    return test


def expected_sum(snr: Array, *, exact: bool = False) -> Array:
    """Eq. 3.12; (pixels, candidates)."""
    return _sums_over_views(np.ascontiguousarray(rician_mean(snr) * snr, np.float32), exact)


def without_weakest(snr: Array, share: float) -> Array:
    """Give up on this share of the pairs of pixel and candidate. This is not in the paper.

    Its detectors divide by the expected response, so the faintest pairs cause most false alarms.
    """
    strength = np.linalg.norm(snr, axis=1, keepdims=True)
    return np.where(strength >= np.quantile(strength[strength > 0], share), snr, 0)


@njit(cache=True, nogil=True, error_model="numpy")
def needed_candidates(snr: Array, expected: Array) -> Mask:
    """Drop each candidate that another outscores at every pixel, whatever is measured.

    A term of eq. 3.11 grows at least as E and at most as its square. The rule of section 6b leaves
    out eq. 3.12, and is not safe.
    """
    kept = np.ones(snr.shape[2], np.bool_)
    for candidate in range(len(kept)):
        kept[candidate] = False
        for pixel in range(len(snr)):
            if not _is_outscored(snr[pixel], expected[pixel], candidate, kept):
                kept[candidate] = True
                break
    return kept


@njit(cache=True, nogil=True, error_model="numpy")
def _is_outscored(snr: Array, expected: Array, own: int, rivals: Mask) -> bool:
    for rival in np.flatnonzero(rivals):
        ratio = 0.0
        for view in np.flatnonzero(snr[:, own]):
            ratio = max(ratio, snr[view, own] / snr[view, rival])
        if not ratio or max(ratio, ratio**2) * expected[rival] <= expected[own]:
            return True
    return False


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def approximate_log_i0(v: Any) -> Any:
    """sqrt(v0^2 + v^2) - v0, arranged so that nothing cancels."""
    return v * v / (math.sqrt(np.float32(V0**2) + v * v) + np.float32(V0))


@njit(cache=True, nogil=True, error_model="numpy")
def log_i0(v: float) -> float:
    if v > 16:
        tail = (1 + (1 + (1 + 49 / (32 * v)) * 25 / (24 * v)) * 9 / (16 * v)) / (8 * v)
        return v - math.log(2 * math.pi * v) / 2 + math.log1p(tail)
    term = total = v * v / 4.0
    for k in range(2, int(v) + 10):
        term *= v * v / (4.0 * k * k)
        total += term
    return math.log1p(total)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def _add_terms(total: Array, x: Any, snr: Array, exact: bool) -> None:
    if exact:
        for candidate in range(len(total)):
            total[candidate] += log_i0(x * snr[candidate])
    else:
        for candidate in range(len(total)):
            total[candidate] += approximate_log_i0(x * snr[candidate])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _sums_over_views(arguments: Array, exact: bool) -> Array:
    totals = np.zeros((len(arguments), arguments.shape[2]), np.float32)
    for pixel in range(len(arguments)):
        for view in range(arguments.shape[1]):
            _add_terms(totals[pixel], np.float32(1), arguments[pixel, view], exact)
    return totals


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _highest_sum(x: Array, snr: Array, weight: Array, exact: bool) -> tuple[Array, Array]:
    z, best = np.zeros(x.shape[:2]), np.zeros(x.shape[:2], np.int64)
    total = np.empty(snr.shape[2], np.float32)
    for frame in range(len(x)):
        for pixel in range(len(snr)):
            total[:] = 0
            for view in range(snr.shape[1]):
                _add_terms(total, x[frame, pixel, view], snr[pixel, view], exact)
            for candidate in range(len(total)):
                score = total[candidate] * weight[pixel, candidate]
                if score > z[frame, pixel]:
                    z[frame, pixel], best[frame, pixel] = score, candidate
    return z, best
