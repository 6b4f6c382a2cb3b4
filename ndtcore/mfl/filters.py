"""The multi-power filter: a weighted sum of the powers of a window of the signal."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from ndtcore.arrays import Array

_BLOCK = 512  # samples whose powers stay in the first-level cache


@dataclass(frozen=True)
class Filter:
    """weights: (components, taps, powers), for x(k + future) first, as in eq. 3.

    The signal is divided by `scale`, and no estimate is under `floor`.
    """

    weights: Array
    future: int
    scale: float
    bias: float = 0.0
    floor: float = -np.inf

    @property
    def past(self) -> int:
        return int(self.weights.shape[1] - 1 - self.future)

    @property
    def components(self) -> int:
        return len(self.weights)

    def depths(self, signal: Array) -> Array:
        """Eq. 12."""
        depths = np.empty(signal.shape[1])
        _apply(signal, self.weights, self.past, 1 / self.scale, self.bias, self.floor, depths)
        return depths


def regressors(windows: Array, powers: int, *, bias: bool = False) -> Array:
    """Row k is the column A(k) of eq. 3, and then a 1 if there is a bias."""
    taps = windows.reshape(len(windows), -1)
    size = taps.shape[1] * powers
    rows = np.empty((len(taps), size + bias))
    rows[:, 0:size:powers], rows[:, size:] = taps, 1
    for power in range(1, powers):
        np.multiply(rows[:, power - 1 : size : powers], taps, out=rows[:, power:size:powers])
    return rows


@njit(cache=True, nogil=True, fastmath={"contract"})
def _apply(
    signal: Array, weights: Array, past: int, gain: float, bias: float, floor: float, depths: Array
) -> None:
    """Each loop runs along the samples, so that it is vectorised without reordering any sum."""
    components, taps, powers = weights.shape
    scaled, power = np.empty(_BLOCK + taps), np.empty(_BLOCK + taps)
    for start in range(0, len(depths), _BLOCK):
        total = depths[start : start + _BLOCK]
        for k in range(len(total)):
            total[k] = bias
        for component in range(components):
            for k in range(len(total) + taps - 1):
                scaled[k] = gain * signal[component, min(max(start + k - past, 0), len(depths) - 1)]
                power[k] = 1.0
            for order in range(powers):
                for k in range(len(total) + taps - 1):
                    power[k] *= scaled[k]
                _add_taps(total, power, weights[component, ::-1, order])
        for k in range(len(total)):
            total[k] = max(total[k], floor)


@njit(cache=True, nogil=True, fastmath={"contract"})
def _add_taps(total: Array, values: Array, weights: Array) -> None:
    """Three taps in each pass, as storing the total is what takes the time."""
    odd = len(weights) % 3
    for tap in range(odd):
        weight, shifted = weights[tap], values[tap:]
        for k in range(len(total)):
            total[k] += weight * shifted[k]
    for tap in range(odd, len(weights), 3):
        a, b, c, shifted = weights[tap], weights[tap + 1], weights[tap + 2], values[tap:]
        for k in range(len(total)):
            total[k] = total[k] + a * shifted[k] + b * shifted[k + 1] + c * shifted[k + 2]
