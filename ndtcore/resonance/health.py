"""Faults of a recording that would be taken for faults of the part."""

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.recordings import Recording

_MOST_CLIPPED = 0.01
_LEAST_CLIPPED = 5  # samples at one extreme; fewer happen by chance
_LEAST_LEVELS = 8
_FRAME, _BURST, _GAP = 256, 128, 32  # samples
_RATE_TOLERANCE = 1e-3  # a table's rate comes from rounded times


def check_signal(signal: Array) -> int:
    """Refuses silence, heavy clipping and damage, and returns the number of clipped samples."""
    clipped = 0
    for number, channel in enumerate(signal, 1):
        levels, counts = np.unique(channel, return_counts=True)
        if len(counts) < _LEAST_LEVELS:
            which = f"channel {number}" if len(signal) > 1 else "it"
            raise InputError(f"{which} is silent: its samples have {len(counts)} distinct value(s)")
        _check_for_gaps(channel, np.diff(levels).min())
        clipped += _piled_up(counts[:3]) + _piled_up(counts[:-4:-1])
    if _is_hiss(signal):
        raise InputError("it is silent but for white noise: was the part struck?")
    if clipped > _MOST_CLIPPED * signal.size:
        share = clipped / signal.size
        raise InputError(f"{share:.1%} of its samples are clipped: record it again with less gain")
    if not clipped:  # a clipped blow can fill the range too
        for channel in signal:
            _check_for_bursts(channel)
    return clipped


def _check_for_gaps(channel: Array, step: float) -> None:
    """Zeros in the midst of sound that is many steps of the converter high."""
    runs = np.flatnonzero(np.diff(channel == 0, prepend=False, append=False)).reshape(-1, 2)
    for start, stop in runs[runs[:, 1] - runs[:, 0] >= _GAP]:
        sides = channel[max(start - _GAP, 0) : start], channel[stop : stop + _GAP]
        if all(len(side) == _GAP and side.std() > 4 * step for side in sides):
            raise InputError(f"damaged: it drops out to zero from sample {start} to {stop}")


def _check_for_bursts(channel: Array) -> None:
    """Random bytes are white and fill the whole range evenly, which no ringing does."""
    frames = channel[: len(channel) // _BURST * _BURST].reshape(-1, _BURST)
    for loud in np.flatnonzero(frames.std(axis=1) > 0.48 * np.abs(channel).max()):
        power = np.abs(np.fft.rfft(frames[loud] * np.hanning(_BURST)))[1:] ** 2
        if np.median(power) > 0.35 * power.mean():
            raise InputError(f"damaged: a burst of full-scale noise near sample {loud * _BURST}")


def _is_hiss(signal: Array) -> bool:
    frames = signal[:, : signal.shape[1] // _FRAME * _FRAME].reshape(-1, _FRAME)
    power = (np.abs(np.fft.rfft(frames - signal.mean())) ** 2).mean(axis=0)[1:]
    return bool(power.max() < np.median(power) * (1.2 + 8 / np.sqrt(len(frames))))


def _piled_up(counts: Array) -> int:
    """Clipping at any level leaves far more samples at the extreme than at the next two values."""
    return int(counts[0]) if counts[0] >= max(_LEAST_CLIPPED, 2 * counts[1:].sum()) else 0


def check_alike(recording: Recording, usual: tuple[float, int], whose: str) -> None:
    rate, channels = recording.format
    if abs(rate / usual[0] - 1) > _RATE_TOLERANCE:
        raise InputError(
            f"mixed sample rates: it has {rate:.7g} Hz, and {whose} has {usual[0]:.7g} Hz"
        )
    if channels != usual[1]:
        raise InputError(f"it has {channels} channel(s), and {whose} has {usual[1]}")


def check_length(samples: int, usual: int, share: float, whose: str) -> None:
    """A record that is cut short widens the resonances, as damping does."""
    if samples < share * usual:
        raise InputError(f"too short: it has {samples} samples, and {whose} has {usual}")


def check_onset(signal: Array, used: int) -> None:
    """Only the first `used` samples are heard, so the blow must fall among them."""
    if signal.shape[1] > used and np.ptp(signal[:, used:]) > 2 * np.ptp(signal[:, :used]):
        raise InputError(f"it is struck after the {used} samples that are used: trim its start")
