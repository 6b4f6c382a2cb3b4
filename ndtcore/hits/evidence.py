"""Our rule, `robust`: each density as a p-value, and Fisher's sum with the largest clipped.

A sensor that is blind to a flaw adds nothing and has no veto. One that is alone in seeing a mark
gains nothing by it, however bright the mark.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit

from ndtcore.arrays import Array
from ndtcore.hits.density import Cloud, slab_densities
from ndtcore.hits.rules import Rule
from ndtcore.threads import threaded

_CLIP = 1.5  # the strongest evidence counts for at most this many times the second
_TAIL = 0.004  # below this p-value the counts would be the flaws' own, so the tail is extrapolated
_KNOTS = 256

# Densities, in typical hits, are counted in bins that are the leading bits of a float32.
_SHIFT, _BINS = 18, 1024
_FIRST_BIN = int(np.float32(2**-8).view(np.int32)) >> _SHIFT
_EDGES = ((_FIRST_BIN + np.arange(_BINS, dtype=np.int32)) << _SHIFT).view(np.float32).astype(float)


def _clipped_fisher(rising: Array) -> Array:
    return np.asarray(rising[:-1].sum(axis=0) + np.minimum(rising[-1], _CLIP * rising[-2]))


ROBUST = Rule(_clipped_fisher, lambda _: 2)


@dataclass(frozen=True)
class Null:
    """-ln p at densities from 0 in even steps. The last segment runs on, as an exponential tail."""

    step: float
    evidence: Array

    def convert(self, density: Array) -> None:
        """In place. Zero and NaN stay as they are."""
        _look_up(density.reshape(-1), 1 / self.step, self.evidence)


def fit_nulls(clouds: Sequence[Cloud]) -> list[Null]:
    """Each sensor's law of densities, from the points at which the other sensors are quiet.

    If the sensors are independent that choice biases nothing, and it leaves out the flaws.
    """
    units = np.array([_typical_height(cloud) for cloud in clouds])
    counts = sum(
        threaded(
            lambda slab: count_densities(
                slab_densities(clouds, slab).reshape(len(clouds), -1), 1 / units
            ),
            clouds[0].lattice.slabs(),
        ),
        np.zeros((len(clouds), 2, _BINS + 1), int),
    )
    return [
        _null(quiet if quiet[1:].sum() > loud[1:].sum() else quiet + loud, unit)
        for (quiet, loud), unit in zip(counts, units, strict=True)
    ]


def _typical_height(cloud: Cloud) -> float:
    heights = np.zeros(cloud.hit.max(initial=0) + 1)
    heights[cloud.hit] = cloud.height  # once for a hit on the seam
    return float(np.median(heights[heights > 0])) if heights.any() else 1.0


def _null(counts: Array, unit: float) -> Null:
    """`counts` are of zeros, and then of each bin."""
    filled = np.flatnonzero(counts[1:])
    if not len(filled):
        return Null(unit, np.array([0.0, 1.0]))
    above = np.append(counts[:0:-1].cumsum()[::-1][filled], 0.5) / counts.sum()
    density = np.append(_EDGES[filled], _EDGES[filled[-1]] * (1 + 2 ** (_SHIFT - 23)))
    evidence = -np.log(above)
    decade = np.log(10)
    end = max(-np.log(_TAIL), evidence[0] + decade)
    top, lower = np.interp([end, end - decade], evidence, density)
    # Equal hits that never overlap have no tail: a second hit must not then be a certainty.
    slope = decade / max(top - lower, top / 4)
    table = np.interp(np.linspace(0, top, _KNOTS + 1), density, evidence)
    return Null(unit * top / _KNOTS, np.append(table, table[-1] + slope * top / _KNOTS))


@njit(cache=True, nogil=True)
def count_densities(densities: Array, scales: Array) -> Array:
    """(sensors, whether another sensor has more than a typical hit, zeros and then bins)."""
    sensors, points = densities.shape
    counts, loud = np.zeros((sensors, 2, _BINS + 1), np.int64), np.zeros(points, np.uint8)
    for sensor in range(sensors):
        values, scale = densities[sensor], scales[sensor]
        for point in range(points):
            loud[point] += np.float32(values[point] * scale) > 1
    for sensor in range(sensors):
        values, scale, zeros, loud_zeros = densities[sensor], scales[sensor], 0, 0
        for point in range(points):  # most points, in a loop that vectorises
            zeros += values[point] == 0
            loud_zeros += (values[point] == 0) & (loud[point] > 0)
        counts[sensor, 0, 0], counts[sensor, 1, 0] = zeros - loud_zeros, loud_zeros
        for point in range(points):
            if values[point] > 0:
                value = np.float32(values[point] * scale)
                bits = int(np.float32(value).view(np.int32))
                place = min(max((bits >> _SHIFT) - _FIRST_BIN, 0), _BINS - 1)
                counts[sensor, int(loud[point] > (value > 1)), place + 1] += 1
    return counts


@njit(cache=True, nogil=True)
def _look_up(values: Array, scale: float, table: Array) -> None:
    for point in range(len(values)):
        if values[point] > 0:
            place = values[point] * scale
            knot = int(min(place, len(table) - 2))
            values[point] = table[knot] + (place - knot) * (table[knot + 1] - table[knot])
