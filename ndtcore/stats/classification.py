"""Figures of merit of yes-or-no verdicts on parts. A higher score is more suspect."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ndtcore.arrays import Array
from ndtcore.stats.resampling import Interval

_TAILS = np.array([0.025, 0.975])


@dataclass(frozen=True)
class Confusion:
    """The numbers of intact and defective parts, and how many of each were judged wrongly."""

    intact: int
    false_alarms: int
    defective: int
    misses: int

    @property
    def posteriors(self) -> list[tuple[int, int]]:
        """The beta law of each class's accuracy, under a flat prior."""
        classes = (self.intact, self.false_alarms), (self.defective, self.misses)
        return [(count - wrong + 1, wrong + 1) for count, wrong in classes]


def confusion(flawed: Array, clean: Array, threshold: float) -> Confusion:
    alarms, misses = int((clean > threshold).sum()), int((flawed <= threshold).sum())
    return Confusion(len(clean), alarms, len(flawed), misses)


def equal_error_threshold(flawed: Array, clean: Array) -> float:
    """Where the two error rates are closest, midway between scores; on a tie, the fewer errors."""
    levels = np.unique(np.append(flawed, clean))
    pfa = 1 - np.searchsorted(np.sort(clean), levels, "right") / len(clean)
    missed = np.searchsorted(np.sort(flawed), levels, "right") / len(flawed)
    best = np.lexsort([pfa + missed, np.abs(pfa - missed).round(12)])[0]
    return float(levels[best : best + 2].mean())


def area_under_roc(flawed: Array, clean: Array) -> float:
    """Of one sample, with no interval. Ties count half."""
    ordered = np.sort(clean)
    beaten = np.searchsorted(ordered, flawed, "left") + np.searchsorted(ordered, flawed, "right")
    return float(beaten.mean() / (2 * len(clean)))


def margin(flawed: Array, clean: Array) -> float:
    """The gap between the classes as a share of the range of scores; negative if they overlap."""
    span = np.ptp(np.append(flawed, clean))
    return float((flawed.min() - clean.max()) / span) if span else 0.0


def matthews(counts: Confusion) -> float:
    """Matthews's correlation coefficient; 0 if every verdict is the same."""
    found, passed = counts.defective - counts.misses, counts.intact - counts.false_alarms
    verdicts = (found + counts.false_alarms) * (passed + counts.misses)
    agreement = found * passed - counts.false_alarms * counts.misses
    return agreement / (verdicts * counts.intact * counts.defective) ** 0.5 if verdicts else 0.0


def balanced_accuracy(counts: Confusion) -> Interval:
    """The posterior mean and the central 95% interval, after Brodersen and others (2010)."""
    first, second = counts.posteriors
    others = special.betaincinv(*second, (np.arange(2000) + 0.5) / 2000)
    low, high = np.zeros(2), np.ones(2)
    for _ in range(24):  # both limits at once, by bisection
        middle = (low + high) / 2
        under = special.betainc(*first, (2 * middle[:, None] - others).clip(0, 1)).mean(axis=1)
        low, high = np.where(under < _TAILS, [middle, high], [low, middle])
    return Interval(sum(a / (a + b) for a, b in counts.posteriors) / 2, *map(float, low))


def balanced_accuracy_on_grid(counts: Confusion) -> Interval:
    """The same with densities sampled every 0.001, which gives the digits that papers print."""
    x, step = np.linspace(0, 1, 1001), 0.0005
    first, second = (
        np.exp(special.xlogy(a - 1, x) + special.xlog1py(b - 1, -x) - special.betaln(a, b))
        for a, b in counts.posteriors
    )
    mass = np.convolve(first, second) / (first.sum() * second.sum())
    trapezoids = np.cumsum(mass) - (mass + mass[0]) / 2
    limits = (np.searchsorted(trapezoids, _TAILS) - 0.5) * step
    return Interval(float(mass @ np.arange(len(mass)) * step), *map(float, limits.clip(0, 1)))
