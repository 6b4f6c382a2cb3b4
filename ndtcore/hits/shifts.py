"""Chance agreement, measured by shifting the sensors against each other along x.

In shift k of n, sensor s moves by the share k s / (n + 1) of what it scanned. With n + 1 prime,
no two sensors ever move together, and the shifts form a group. So the p-values are exact if the
sensors are independent and each one's noise is alike all along x.
"""

from itertools import count
from math import isqrt

import numpy as np
from numba import njit

from ndtcore.arrays import Array


def shift_shares(at_least: int, sensors: int) -> Array:
    """(shifts, sensors)."""
    if not at_least:
        return np.empty((0, sensors))
    candidates = count(max(at_least + 1, sensors))
    prime = next(n for n in candidates if all(n % d for d in range(2, isqrt(n) + 1)))
    return np.asarray(np.outer(np.arange(1, prime), np.arange(sensors)) % prime / prime)


def empty_share(x: Array, length: float) -> float:
    """The longest stretch with no hit, as a share of `length`. Shifts wrap, and so does this."""
    rising = np.sort(x % length)
    return float(np.diff(rising, append=rising[0] + length).max() / length)


@njit(cache=True, nogil=True)
def shifted(images: Array, shares: Array) -> Array:
    """Roll each row of (sensors, rows, columns) among its scanned points. Gaps stay in place."""
    result, columns = np.empty_like(images), images.shape[2]
    for sensor in range(len(images)):
        for row in range(images.shape[1]):
            source, target = images[sensor, row], result[sensor, row]
            place = int(shares[sensor] * columns + 0.5)
            rest = columns - place
            if _copy(source[place:], target[:rest]) + _copy(source[:place], target[rest:]):
                _roll_past_gaps(source, target, shares[sensor])
    return result


@njit(cache=True, nogil=True)
def _copy(source: Array, target: Array) -> int:
    """Returns the number of NaNs."""
    gaps = 0
    for column in range(len(source)):
        target[column] = source[column]
        gaps += source[column] != source[column]
    return gaps


@njit(cache=True, nogil=True)
def _roll_past_gaps(source: Array, target: Array, share: float) -> None:
    line, scanned = np.empty(len(source)), 0
    for value in source:
        line[scanned] = value
        scanned += not np.isnan(value)
    place = int(share * scanned + 0.5)
    for column in range(len(source)):
        if np.isnan(source[column]):
            target[column] = np.nan
        else:
            place = place if place < scanned else 0
            target[column] = line[place]
            place += 1
