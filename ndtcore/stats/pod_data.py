"""Readings for a POD(a) analysis, on the scales on which the model is a straight line."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.stats.pod_likelihood import ABOVE, BELOW, EXACT

Link: TypeAlias = Literal["logit", "probit"]
MAX_READINGS = 100_000


@dataclass(frozen=True)
class Readings:
    """`x` is the size or its logarithm, and `y` the response less the threshold.

    `side` says whether the true response is BELOW, EXACT or ABOVE `y`. Readings of one flaw share
    a number in `flaw`, from 0. Hit/miss data have a floor and a ceiling of 0.
    """

    x: Array
    y: Array
    side: Array
    flaw: Array
    floor: float
    ceiling: float
    link: Link
    log_size: bool

    @property
    def is_hit_miss(self) -> bool:
        return self.floor == self.ceiling

    @property
    def flaws(self) -> int:
        return int(self.flaw.max()) + 1

    def size(self, x: Array | float) -> Array:
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(x) if self.log_size else x)


def censor(y: Array, floor: float, ceiling: float) -> tuple[Array, Array]:
    side = np.where(y >= ceiling, ABOVE, np.where(y <= floor, BELOW, EXACT))
    return y.clip(floor, ceiling), side.astype(np.int8)


def hit_miss(
    size: Array,
    hit: Array,
    *,
    flaw: Array | None = None,
    link: Link = "logit",
    log_size: bool = True,
) -> Readings:
    """`flaw` labels each reading with its flaw, if some were inspected more than once."""
    if not np.isin(hit, (0, 1)).all():
        raise InputError("hits must be 1 and misses 0")
    x, flaw = _sizes(size, flaw, log_size)
    return Readings(
        x, *censor(np.asarray(hit, float) - 0.5, 0.0, 0.0), flaw, 0.0, 0.0, link, log_size
    )


def signal_response(
    size: Array,
    response: Array,
    threshold: float,
    *,
    flaw: Array | None = None,
    floor: float = -np.inf,
    ceiling: float = np.inf,
    log_size: bool = True,
    log_response: bool = False,
) -> Readings:
    """Responses at or below `floor`, or at or above `ceiling`, are censored there."""
    if not floor < ceiling or not np.isfinite(threshold):
        raise InputError("the threshold must be a number, and the floor below the ceiling")
    y, levels = (
        np.clip(response, floor, ceiling, dtype=float),
        np.array([threshold, floor, ceiling]),
    )
    if log_response:
        if min(y.min(), threshold) <= 0:
            raise InputError("a response or threshold of 0 or less has no logarithm: set a floor")
        with np.errstate(divide="ignore"):
            y, levels = np.log(y), np.log(levels.clip(0))
    if not np.isfinite(y).all():
        raise InputError("some responses are not finite")
    floor, ceiling = levels[1:] - levels[0]
    x, flaw = _sizes(size, flaw, log_size)
    return Readings(
        x, *censor(y - levels[0], floor, ceiling), flaw, floor, ceiling, "probit", log_size
    )


def _sizes(size: Array, flaw: Array | None, log_size: bool) -> tuple[Array, Array]:
    size = np.asarray(size, float)
    if len(size) > MAX_READINGS:
        raise InputError(f"{len(size)} readings is over the limit of {MAX_READINGS}")
    if not (np.isfinite(size) & ((size > 0) if log_size else (size >= 0))).all():
        raise InputError("every flaw size must be a number above 0")
    labels = np.arange(len(size)) if flaw is None else np.asarray(flaw)
    names, first, number = np.unique(labels, return_index=True, return_inverse=True)
    if (unlike := size != size[first][number]).any():
        raise InputError(f"flaw {labels[unlike][0]} has more than one size")
    if len(names) < 4 or np.ptp(size) == 0:
        raise InputError("a POD curve needs four or more flaws, of two or more sizes")
    return np.log(size) if log_size else size, number
