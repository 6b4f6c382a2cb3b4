"""Faults of a recording that would be taken for faults of the part."""

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.recordings import Recording

_MOST_CLIPPED = 0.01
_LEAST_CLIPPED = 5  # samples at one extreme; fewer happen by chance
_LEAST_LEVELS = 8
_FRAME = 256
_RATE_TOLERANCE = 1e-3  # a table's rate comes from rounded times


def check_signal(signal: Array) -> int:
    """Refuses silence and heavy clipping, and returns the number of clipped samples."""
    clipped = 0
    for number, channel in enumerate(signal, 1):
        counts = np.unique(channel, return_counts=True)[1]
        if len(counts) < _LEAST_LEVELS:
            which = f"channel {number}" if len(signal) > 1 else "it"
            raise InputError(f"{which} is silent: its samples have {len(counts)} distinct value(s)")
        clipped += _piled_up(counts[:3]) + _piled_up(counts[:-4:-1])
    if _is_hiss(signal):
        raise InputError("it is silent but for white noise: was the part struck?")
    if clipped > _MOST_CLIPPED * signal.size:
        share = clipped / signal.size
        raise InputError(f"{share:.1%} of its samples are clipped: record it again with less gain")
    return clipped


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
