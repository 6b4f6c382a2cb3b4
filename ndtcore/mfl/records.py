"""Training records, joined end to end and divided into one stretch for each defect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.mfl.streams import checked_signal

FOLDS = 5
MAX_SAMPLES = 500_000
SOUND = 0.02  # of the greatest depth: anything shallower is sound wall
_GAP = 8  # samples of sound wall that part two defects


def defect_spans(lost: Mask) -> Array:
    """The first sample of each defect, and the one after its last; (defects, 2)."""
    places = np.flatnonzero(lost)
    starts = places[np.diff(places, prepend=-np.inf) > _GAP]
    ends = places[np.diff(places, append=np.inf) > _GAP] + 1
    return np.column_stack([starts, ends])


@dataclass(frozen=True)
class Records:
    """signal: (components, samples), the tangential one first; depth: (samples,) in metres.

    Record n is the samples from edges[n] up to edges[n + 1].
    """

    signal: Array
    depth: Array
    edges: Array

    @cached_property
    def lost(self) -> Mask:
        return np.asarray(self.depth > SOUND * self.depth.max())

    @cached_property
    def stretches(self) -> Array:
        """Where each stretch starts: at a record's start, or midway between two defects."""
        starts, ends = defect_spans(self.lost).T
        record_of = np.searchsorted(self.edges, [ends[:-1] - 1, starts[1:]], side="right")
        between = (ends[:-1] + starts[1:])[record_of[0] == record_of[1]] // 2
        return np.union1d(self.edges[:-1], between)

    @cached_property
    def has_defect(self) -> Mask:
        return np.asarray(self.peaks(self.lost))

    @cached_property
    def fold(self) -> Array:
        """Each sample's fold for cross-validation. The defects take turns, and none is split."""
        turn = np.where(self.has_defect, self.has_defect.cumsum(), (~self.has_defect).cumsum())
        return np.repeat(turn % FOLDS, self._lengths)

    @cached_property
    def scale(self) -> float:
        """The mean peak of the first component. The paper gives its signal no unit."""
        if not (peak := float(self.peaks(np.abs(self.signal[0]))[self.has_defect].mean())):
            raise InputError("the signal is flat over every defect")
        return peak

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        """For each sample, the first and last sample of its record."""
        lengths = np.diff(self.edges)
        return np.repeat(self.edges[:-1], lengths), np.repeat(self.edges[1:] - 1, lengths)

    @property
    def _lengths(self) -> Array:
        return np.diff(self.stretches, append=len(self.depth))

    def peaks(self, values: Array) -> Array:
        """The greatest value in each stretch."""
        return np.maximum.reduceat(values, self.stretches)

    def drifted(self, rng: np.random.Generator, share: float) -> "Records":
        """With the zero of each stretch and component off by up to this share of `scale`."""
        shifts = share * self.scale * rng.uniform(-1, 1, (len(self.signal), len(self.stretches)))
        return replace(self, signal=self.signal + shifts.repeat(self._lengths, axis=1))

    def rmse(self, estimate: Array) -> float:
        """The mean over the stretches, as the paper has one RMSE for each defect."""
        squares = np.add.reduceat((estimate - self.depth) ** 2, self.stretches)
        return float(np.sqrt(squares / self._lengths).mean())

    def windows(self, past: int, future: int) -> Array:
        """Row k is x(k + future) down to x(k - past), scaled; (samples, components, taps).

        Beyond a record's ends its first and last samples are repeated.
        """
        if (shortest := np.diff(self.edges).min()) <= past + future:
            raise InputError(
                f"a record of {shortest} samples is shorter than the window of {past + future + 1}"
            )
        first, last = self.limits
        places = np.arange(len(self.depth))[:, None] + np.arange(future, -past - 1, -1)
        np.clip(places, first[:, None], last[:, None], out=places)
        return np.take(self.signal / self.scale, places, axis=1).transpose(1, 0, 2)


def join_records(signals: Sequence[Array], depths: Sequence[Array]) -> Records:
    """Each signal is (samples,) or (components, samples), with zero for sound wall far away."""
    shapes = [np.shape(signal) for signal in signals]
    lengths = [len(depth) for depth in depths]
    if not shapes or shapes != [(*shapes[0][:-1], length) for length in lengths] or 0 in lengths:
        raise InputError("each record needs the same components, and a depth for each sample")
    if sum(lengths) > MAX_SAMPLES:
        raise InputError(f"{sum(lengths)} samples are over the limit of {MAX_SAMPLES} for training")
    signal, depth = checked_signal(np.concatenate(signals, axis=-1)), np.concatenate(depths)
    if not np.isfinite(depth).all():
        raise InputError("the true depths must be finite, with no NaN")
    if depth.max() <= max(-depth.min(), 0):
        raise InputError("the true depths show no metal loss, which must be positive")
    return Records(signal, depth.astype(float), np.r_[0, np.cumsum(lengths)])


def mirrored(windows: Array) -> Array:
    """Centred windows as the mirror image of the wall would give them: the normal field is odd."""
    return np.asarray(windows[:, :, ::-1] * np.array([[1], [-1]], np.int8)[: windows.shape[1]])
