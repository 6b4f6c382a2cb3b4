"""The paper's primary and secondary features (section 2.2), which it calls PFA and SFA."""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError

Transform: TypeAlias = Callable[[Array], Array]

FRAME, SHIFT, BANDS, COMPONENTS = 512, 160, 30, 24
NOMINAL_RATE = 16e3  # at the true rate, five of the mel filters would hold no bin
LEAST_POWER = 1e-10
WINDOW = np.blackman(FRAME + 1)[:-1].astype(np.float32)


@cache
def mel_filters(rate: float = NOMINAL_RATE) -> Array:
    """Triangles of unit height, evenly spaced on HTK's mel scale; (BANDS, bins)."""
    corners = 700 * (np.geomspace(1, 1 + rate / 2 / 700, BANDS + 2) - 1)
    bins = np.fft.rfftfreq(FRAME, 1 / rate)
    filters = np.array([np.interp(bins, corners[k : k + 3], [0, 1, 0]) for k in range(BANDS)])
    if empty := int((filters.max(axis=1) == 0).sum()):
        raise InputError(f"at {rate:g} Hz, {empty} of the {BANDS} mel filters hold no bin")
    return filters.astype(np.float32)


def primary_features(signal: Array) -> Array:
    """The log mel power (..., frames, BANDS) of signals (..., samples); section 2.2.1."""
    from ndtcore.resonance.spectrogram import band_power

    if signal.shape[-1] < FRAME:
        raise InputError(f"a signal needs at least {FRAME} samples, not {signal.shape[-1]}")
    rows = signal.reshape(-1, signal.shape[-1])
    features = np.empty((len(rows), (rows.shape[1] - FRAME) // SHIFT + 1, BANDS), np.float32)
    for row, own in zip(rows, features, strict=True):
        np.log(np.maximum(band_power(row, WINDOW, SHIFT, mel_filters()), LEAST_POWER), out=own)
    return features.reshape(*signal.shape[:-1], -1, BANDS)


def standardiser(features: Array, axis: tuple[int, ...]) -> Transform:
    """To a mean of 0 and a standard deviation of 1 along these axes of `features`."""
    mean = features.mean(axis, np.float64, keepdims=True).astype(np.float32)
    variance = np.square(features - mean).mean(axis, np.float64, keepdims=True)
    spread = np.sqrt(np.where(variance > 0, variance, 1)).astype(np.float32)
    return lambda others: (others - mean) / spread


def fit_secondary(primary: Array) -> Transform:
    """From primary features (recordings, frames, BANDS) to secondary ones; section 2.2.2.

    The scaling and the principal components are those of the recordings given here.
    """
    standardise = standardiser(primary, (0, 1))

    def with_deltas(features: Array) -> Array:
        static = standardise(features)
        return np.concatenate([static, np.diff(static, axis=1, prepend=static[:, :1])], axis=2)

    frames = with_deltas(primary).reshape(-1, 2 * BANDS).astype(float)
    mean = frames.mean(axis=0)
    _, axes = np.linalg.eigh(frames.T @ frames / len(frames) - np.outer(mean, mean))
    leading, centre = axes[:, ::-1][:, :COMPONENTS].astype(np.float32), mean.astype(np.float32)
    return lambda features: (with_deltas(features) - centre) @ leading
