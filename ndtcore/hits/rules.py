"""The eight fusion rules (eq. 3 and section 3.4.1).

A rule takes densities (sensors, points), in rising order at each point. It is zero wherever fewer
than `quorum(sensors)` of them are above zero, so those points need not be visited.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array


@dataclass(frozen=True)
class Rule:
    combine: Callable[[Array], Array]
    quorum: Callable[[int], int]


def _geometric_mean(rising: Array) -> Array:
    return np.asarray(rising.prod(axis=0) ** (1 / len(rising)))


def _harmonic_mean(rising: Array) -> Array:
    with np.errstate(divide="ignore", over="ignore"):
        return np.asarray(len(rising) / (1 / rising).sum(axis=0))


def _median(rising: Array) -> Array:
    return np.asarray((rising[(len(rising) - 1) // 2] + rising[len(rising) // 2]) / 2)


RULES = {
    "minimum": Rule(lambda rising: rising[0], lambda sensors: sensors),
    "geometric": Rule(_geometric_mean, lambda sensors: sensors),
    "harmonic": Rule(_harmonic_mean, lambda sensors: sensors),
    "product": Rule(lambda rising: rising.prod(axis=0), lambda sensors: sensors),
    "median": Rule(_median, lambda sensors: (sensors + 1) // 2),
    "sum": Rule(lambda rising: rising.sum(axis=0), lambda _: 1),
    "sumIgnoreMax": Rule(lambda rising: rising[:-1].sum(axis=0), lambda _: 2),  # eq. 7
    "maximum": Rule(lambda rising: rising[-1], lambda _: 1),
}


def apply_rule(rule: Rule, densities: Array) -> Array:
    """Fuse densities (sensors, points), in which NaN is "not scanned".

    Such a sensor has no veto: it takes the least density of the others. A point that only one of
    several sensors scanned has nothing to confirm it, and gets zero.
    """
    rising = _sorted(densities)
    if (partial := np.isnan(rising[-1])).any():
        known = rising[:, partial]
        filled = np.where(np.isnan(known), known[0], known)
        rising[:, partial] = _sorted(np.where(np.isnan(known[:2]).any(axis=0), 0, filled))
    return rule.combine(rising)


def _sorted(values: Array) -> Array:
    """Along axis 0, with NaN last. For a few long rows, exchanges are far quicker than np.sort."""
    rising = np.array(values)
    for end in range(1, len(rising)):
        for lower, upper in zip(rising[end - 1 :: -1], rising[end:0:-1], strict=True):
            least = np.fmin(lower, upper)
            np.maximum(lower, upper, out=upper)
            lower[:] = least
    return rising
