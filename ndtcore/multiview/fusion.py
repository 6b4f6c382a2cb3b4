"""Tippett's and Fisher's fusion (section 3b.i). Inputs are x / sigma, NaN where masked."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.stats import combination

Rule: TypeAlias = Literal["fisher", "tippett"]


def view_log_p(normalised: Array) -> Array:
    """Eq. 3.2."""
    return np.asarray(-(normalised**2) / 2)


def tippett_statistic(normalised: Array) -> Array:
    """Eq. 3.4."""
    return np.asarray(np.fmax.reduce(normalised, axis=0))


def fisher_statistic(normalised: Array) -> Array:
    """Eq. 3.6."""
    total = np.nansum(normalised**2, axis=0)
    return np.where(np.isnan(normalised).all(axis=0), np.nan, np.sqrt(total))


@dataclass(frozen=True)
class Coverage:
    """The distinct sets of views, (sets, views), and the set that sees each pixel.

    `weights` are the eigenvalues of each set's coherence matrix; None if views are independent.
    """

    sets: Mask
    set_of_pixel: Array
    weights: Array | None

    @property
    def count(self) -> Array:
        """n(r)."""
        return np.asarray(self.sets.sum(axis=1)[self.set_of_pixel])


def coverage(valid: Mask, correlation: Array | None = None) -> Coverage:
    """`correlation` is that of the views' intensities, which is their coherence squared."""
    packed = np.ascontiguousarray(np.packbits(valid.reshape(len(valid), -1), axis=0).T)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, set_of_pixel = np.unique(keys, return_index=True, return_inverse=True)
    sets, weights = valid.reshape(len(valid), -1).T[first], None
    if correlation is not None and not np.array_equal(correlation, np.eye(len(valid))):
        coherence = np.sqrt(correlation) * sets[:, :, None] * sets[:, None, :]
        weights = np.linalg.eigvalsh(coherence).clip(0)
        weights *= (sets.sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-30))[:, None]
    return Coverage(sets, set_of_pixel.reshape(valid.shape[1:]), weights)


def fused_log_p(normalised: Array, seen: Coverage, rule: Rule) -> Array:
    """ln p of each pixel, for the views that it has: eq. 3.3 or 3.5. NaN where it has none.

    Correlation can only lower the maximum of Rayleigh variables, so Tippett needs no correction.
    """
    count = seen.count
    if rule == "tippett":
        log_p = combination.tippett(view_log_p(tippett_statistic(normalised)), count)
    elif rule == "fisher":
        total = -np.nansum(view_log_p(normalised), axis=0)
        if seen.weights is None:
            log_p = combination.fisher(total, count)
        else:
            log_p = combination.weighted_fisher(total, seen.weights, seen.set_of_pixel)
    else:
        raise ValueError(f"the rule is fisher or tippett, not {rule!r}")
    return np.where(count > 0, log_p, np.nan)


def equivalent_amplitude(log_p: Array) -> Array:
    """The x / sigma that has this p-value in one view: eq. 3.2 reversed."""
    return np.asarray(np.sqrt(np.abs(2 * log_p)))
