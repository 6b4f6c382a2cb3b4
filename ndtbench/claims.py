"""A paper's claims, each with a verdict that is computed from the run."""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.stats.resampling import Interval, Sample, interval, mean, resample


@dataclass(frozen=True)
class Claim:
    """`holds` is None if this run cannot test the claim."""

    claim: str
    published: str
    measured: str
    holds: bool | None

    @property
    def verdict(self) -> str:
        if self.holds is None:
            return "not testable"
        return "reproduced" if self.holds else "not reproduced"


def mean_of(values: Array) -> Interval:
    """Of independent values. The draws are fixed, so that one table has one verdict."""
    draws = resample(np.random.default_rng(0), len(values))
    return interval(mean(Sample(values, np.arange(len(values))), draws))


def unpaired(first: Interval, second: Interval) -> Interval:
    """First minus second, which is clear of 0 only if their intervals do not meet."""
    return Interval(
        first.estimate - second.estimate, first.low - second.high, first.high - second.low
    )


def is_positive(difference: Interval) -> bool | None:
    """None if the interval includes 0: the run is too small to tell."""
    return None if not (difference.low > 0 or difference.high < 0) else difference.low > 0


def all_hold(*verdicts: bool | None) -> bool | None:
    if any(verdict is not None and not verdict for verdict in verdicts):
        return False
    return None if not verdicts or None in verdicts else True


def number(value: float, *, digits: int = 3) -> str:
    if not np.isfinite(value):
        return "n/a"
    return f"{value:.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value + 0.0:.{digits}g}"


def describe(value: Interval) -> str:
    if np.isnan(value.low) and np.isnan(value.high):
        return number(value.estimate)
    return f"{number(value.estimate)} [{number(value.low)}, {number(value.high)}]"
