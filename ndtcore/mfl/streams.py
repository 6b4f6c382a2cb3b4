"""Estimating a profile from a whole signal, or from a stream of any length."""

from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np
from numba import njit

from ndtcore.arrays import Array
from ndtcore.errors import InputError


class Estimator(Protocol):
    """Depth k depends on the signal from sample k - past to sample k + future alone."""

    @property
    def past(self) -> int: ...

    @property
    def future(self) -> int: ...

    @property
    def components(self) -> int: ...

    def depths(self, signal: Array) -> Array:
        """From a checked signal, whose first and last samples are repeated beyond its ends."""


def checked_signal(signal: Array, start: int = 0) -> Array:
    """As (components, samples). `start` numbers its first sample in a message."""
    signal = np.array(signal, float, copy=None, order="C", ndmin=2)
    if signal.ndim > 2 or len(signal) > 2:
        raise InputError(f"a signal is (samples,) or (1 or 2, samples), not {signal.shape}")
    if not _is_finite(signal):
        place = start + np.isfinite(signal).all(axis=0).argmin()
        raise InputError(f"sample {place} is NaN or infinite")
    return signal


@njit(cache=True, nogil=True)
def _is_finite(signal: Array) -> bool:
    """For one defect's record, NumPy's two calls would take as long as the filter."""
    flat, finite = signal.ravel(), True
    for k in range(len(flat)):
        finite &= abs(flat[k]) < np.inf
    return finite


def estimate(estimator: Estimator, signal: Array) -> Array:
    """The depth in metres at each sample of a signal, (samples,) or (components, samples)."""
    signal = _suited(estimator, signal, 0)
    _check_length(estimator, signal.shape[1])
    return estimator.depths(signal)


def estimate_stream(estimator: Estimator, chunks: Iterable[Array]) -> Iterator[Array]:
    """The same depths, each as soon as its window has arrived. Only one window is kept."""
    held, given, seen = np.empty((estimator.components, 0)), 0, 0
    for chunk in chunks:
        arrived = _suited(estimator, chunk, seen)
        held, seen = np.hstack([held, arrived]), seen + arrived.shape[1]
        ready = held.shape[1] - estimator.future
        if ready > max(given, estimator.past):
            yield estimator.depths(held)[given:ready]
            held, given = held[:, ready - estimator.past :], estimator.past
    _check_length(estimator, seen)
    if held.shape[1] > given:
        yield estimator.depths(np.ascontiguousarray(held))[given:]


def _suited(estimator: Estimator, signal: Array, start: int) -> Array:
    signal = checked_signal(signal, start)
    if len(signal) != estimator.components:
        raise InputError(
            f"the model takes {estimator.components} field component(s), not {len(signal)}"
        )
    return signal


def _check_length(estimator: Estimator, samples: int) -> None:
    if samples < (window := estimator.past + estimator.future + 1):
        raise InputError(f"a record of {samples} samples is shorter than the window of {window}")
