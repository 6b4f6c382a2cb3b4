"""Faults of the instrument that show in a frame: dead elements and clipped samples."""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.ultrasound.record import Record

DEAD_DB = -12.0
_NEIGHBOURS = 8  # traces between elements this close say most about the element, least of the part
_RAIL = 0.02  # the channels of one instrument saturate within this share of each other


@dataclass(frozen=True)
class Health:
    """Elements are counted from 0."""

    dead_transmitters: tuple[int, ...]
    dead_receivers: tuple[int, ...]
    clipped_samples: int

    def usable(self, record: Record) -> Mask:
        dead = np.isin(record.tx, self.dead_transmitters) | np.isin(record.rx, self.dead_receivers)
        return ~dead


def check_health(frame: Array, record: Record) -> Health:
    peaks = np.maximum(frame.max(axis=1), -frame.min(axis=1))
    if not np.isfinite(peaks).all():
        raise InputError("some samples are not finite numbers")
    if not peaks.any():
        raise InputError("every sample is zero")
    levels = _neighbour_levels(frame, record)
    transmitters, receivers = (_dead(side, record.probe.dead) for side in (levels, levels.T))
    return Health(transmitters, receivers, _clipped(frame, peaks))


def _neighbour_levels(frame: Array, record: Record) -> Array:
    """Each near pair's level in dB above the median of the pairs as far apart; (tx, rx)."""
    offsets = np.abs(record.tx - record.rx)
    levels = np.full((len(record.probe.x),) * 2, np.nan)
    for offset in np.unique(offsets[offsets <= _NEIGHBOURS]):
        traces = offsets == offset
        decibels = 10 * np.log10(frame[traces].var(axis=1).astype(float) + 1e-300)
        levels[record.tx[traces], record.rx[traces]] = decibels - np.median(decibels)
    return np.where(np.isnan(levels), levels.T, levels)


def _dead(levels: Array, declared: tuple[int, ...]) -> tuple[int, ...]:
    """An element is dead if it is weak with nearly all its partners; some of them may be dead."""
    heard = (levels >= DEAD_DB).sum(axis=1)
    partners = np.isfinite(levels).sum(axis=1)
    return tuple(sorted({*declared, *np.flatnonzero(heard < partners / 4).tolist()}))


def _clipped(frame: Array, peaks: Array) -> int:
    """Samples at full scale, if they pile up there and form flat tops as no echo does."""
    scale = peaks.max()
    loud = frame[peaks >= (1 - 2 * _RAIL) * scale]
    at_rail = np.abs(loud) >= (1 - _RAIL) * scale
    count = int(at_rail.sum())
    just_below = int((np.abs(loud) >= (1 - 2 * _RAIL) * scale).sum()) - count
    flat_tops = (at_rail[:, 1:] & (loud[:, 1:] == loud[:, :-1])).any()
    repeats = (np.abs(loud) == scale).sum(axis=1).max() > 2
    return count if (flat_tops or repeats) and count > 3 * just_below + 3 else 0
