"""When the blow comes. Spectra fade out towards their end, so a later blow widens resonances."""

from collections.abc import Sequence

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError

_RISE = 0.1  # of the peak, at which the blow has come
# Shares of the samples in use.
_HARMLESS, _LEAST_LEFT, _END = 0.01, 0.75, 0.05
_STILL_RINGING = 0.01  # of the peak, r.m.s.


def onset(signal: Array) -> int:
    level = np.abs(signal - signal.mean(axis=1, keepdims=True)).max(axis=0)
    return int(np.argmax(level >= _RISE * level.max()))


def onset_range(signals: Sequence[Array]) -> Array:
    found = [onset(signal) for signal in signals]
    return np.array([min(found), max(found)])


def aligned(signal: Array, onsets: Array, used: int) -> Array:
    """With its blow moved into the range `onsets`. Only `used` samples are heard."""
    start = onset(signal)
    late = start - int(np.clip(start, *onsets))
    if abs(late) <= _HARMLESS * used:
        return signal
    if late < 0:
        return np.pad(signal, ((0, 0), (-late, 0)), "mean")
    ringing = signal[:, -int(_END * used) :].std(axis=1).max() > _STILL_RINGING * np.ptp(signal) / 2
    if ringing and signal.shape[1] - late < _LEAST_LEFT * used:
        raise InputError(
            f"it is struck {late} samples later than any in training, and ends while it still "
            "rings: record it for longer"
        )
    return signal[:, late:]
