"""The distinct amplitudes of each ring in one channel, and how often each occurs (Fig. 6)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.resels.field import Field


@dataclass(frozen=True)
class Tally:
    """One row for each distinct amplitude of a ring, by ring and then rising.

    step:   the recorder's quantisation: the least gap between amplitudes
    resels: those that the channel sees; `row` is the row of each
    """

    ring: Array
    value: Array
    count: Array
    rings: int
    step: float
    resels: Mask
    row: Array

    def total(self, values: Array) -> Array:
        """The sum over each ring's rows."""
        return np.bincount(self.ring, values, self.rings)

    @cached_property
    def sizes(self) -> Array:
        return self.total(self.count)

    @cached_property
    def from_here(self) -> Array:
        """The number of resels in the ring at or above each row's amplitude."""
        return np.asarray(np.cumsum(self.sizes)[self.ring] - np.cumsum(self.count) + self.count)

    def band_mean(self, low: float, high: float) -> Array:
        """Each ring's mean between two quantiles. The highest resel is never in the band."""
        sizes = self.sizes[self.ring]
        first, last = np.floor(low * sizes), np.floor(high * sizes)
        below = sizes - self.from_here
        weight = (np.minimum(below + self.count, last) - np.maximum(below, first)).clip(0)
        return np.asarray(self.total(weight * self.value) / self.total(weight).clip(1))


def tally(field: Field, channel: int) -> Tally:
    resels = np.repeat(field.seen[channel], np.diff(field.starts))
    amplitude = field.amplitude[channel][resels]
    levels = np.unique(amplitude)
    keys = field.ring[resels] * len(levels) + np.searchsorted(levels, amplitude)
    keys, row, count = np.unique(keys, return_inverse=True, return_counts=True)
    ring, level = np.divmod(keys, max(len(levels), 1))
    values = levels.astype(float)
    step = np.diff(values).min() if len(values) > 1 else values.max(initial=0) or 1.0
    return Tally(ring, values[level], count, len(field.cells), float(step), resels, row)
