"""Intervals by resampling specimens: the Bayesian bootstrap, with one specimen that was not seen.

Each draw weights the specimens at random. The plain bootstrap is too sure of itself in small
samples, and certain when every flaw was found. So each draw also weights an unseen specimen, the
worst imaginable in half of the draws and the best in the others. For a rate that gives the mid-p
interval, or that of Clopper and Pearson if each limit is taken from its own half.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from ndtcore.arrays import Array

_MOST_WEIGHTS = 1e7


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float = np.nan
    high: float = np.nan


@dataclass(frozen=True)
class Draws:
    """A statistic is computed for every column. Column 0 is the sample itself.

    weights: of each independent unit, (units, columns)
    unseen:  weights of unseen specimens, one for each of up to three samples, (3, columns)
    upward:  whether a column's unseen specimens should raise the statistic, or lower it
    """

    weights: Array
    unseen: Array
    upward: Array

    def total(self, values: Array, units: Array) -> Array:
        """The weighted sum of `values`, each of which belongs to one of `units`."""
        per_unit = np.bincount(units, values, len(self.weights))
        return np.asarray(per_unit.astype(np.float32) @ self.weights, float)

    def ladder(self, rungs: Array, units: Array, height: int) -> Array:
        """Row k is the weight of the items on rung k or above; (height + 1, columns)."""
        shape = height + 1, len(self.weights)
        counts = sparse.csr_array((np.ones(len(rungs), np.float32), (rungs, units)), shape)
        rows = np.asarray(counts @ self.weights, float)
        for above, row in pairwise(rows[::-1]):  # cumsum is several times slower down columns
            row += above
        return rows


@dataclass(frozen=True)
class Sample:
    """One value for each item, and the independent unit that the item belongs to."""

    values: Array
    units: Array

    def __len__(self) -> int:
        return len(self.values)

    @property
    def per_unit(self) -> float:
        return len(self.units) / len(np.unique(self.units))

    def where(self, values: Array) -> "Sample":
        """The same items with other values."""
        return Sample(np.asarray(values, float), self.units)


def resample(rng: np.random.Generator, units: int, *, draws: int = 2000) -> Draws:
    """Large samples get fewer draws, down to 400: their intervals are narrow in any case."""
    draws = int(np.clip(_MOST_WEIGHTS / max(units, 1), min(400, draws), draws))
    weights = rng.standard_exponential((units + 3, draws), np.float32)
    both_ways = np.hstack([np.ones((units + 3, 1), np.float32), weights, weights])
    both_ways[units:, 0] = 0
    return Draws(both_ways[:units], both_ways[units:], np.arange(2 * draws + 1) > draws)


def mean(sample: Sample, draws: Draws, *, limits: tuple[float, float] | None = None) -> Array:
    """The unseen values are the `limits`, or else the extremes of the sample."""
    lowest, highest = limits or (sample.values.min(), sample.values.max())
    unseen = draws.unseen[0] * sample.per_unit
    total = draws.total(sample.values, sample.units) + unseen * np.where(
        draws.upward, highest, lowest
    )
    result = total / (draws.total(np.ones(len(sample)), sample.units) + unseen)
    result[0] = sample.values.mean()
    return np.asarray(result)


def rate(events: Sample, draws: Draws) -> Array:
    return mean(events, draws, limits=(0, 1)).clip(0, 1)


def interval(columns: Array, *, exact: bool = False) -> Interval:
    """The 95% interval of a statistic that was computed for every column."""
    estimate = float(columns[0])
    lower, upper = np.split(columns[1:], 2) if exact else (columns[1:], columns[1:])
    low, high = np.quantile(lower, 0.025), np.quantile(upper, 0.975)
    return Interval(estimate, min(float(low), estimate), max(float(high), estimate))


def difference(first: Array, second: Array) -> Interval:
    """First minus second under the same draws, whose unseen specimens may favour either."""
    downward, upward = np.split(second[1:], 2)
    opposed = first[1:] - np.concatenate([upward, downward])
    return interval(np.concatenate([first - second, opposed]))
