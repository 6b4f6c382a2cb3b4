"""Spectra on a logarithmic axis, where a common factor on frequency is a plain shift."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft

from ndtcore.arrays import Array
from ndtcore.errors import InputError

MOST_SCALE = 0.05  # the largest common change of ln(frequency) that is followed
_FINEST_STEP = 1e-4
_FADE = 0.25  # of the record: a resonance that outlasts it would otherwise grow side lobes
_RANGE = 1e-12  # of power, under the highest


@dataclass(frozen=True)
class LogAxis:
    """For records of `samples` samples. Frequencies are in cycles per sample."""

    samples: int

    @property
    def step(self) -> float:
        return max(_FINEST_STEP, 12 / self.samples)

    @property
    def reach(self) -> int:
        return max(1, round(MOST_SCALE / self.step))

    @cached_property
    def centres(self) -> Array:
        """ln(frequency), from one cycle in the record to half of the sample rate."""
        return np.arange(-np.log(self.samples), np.log(0.5) - self.step, self.step)

    @cached_property
    def _length(self) -> int:
        """Padding to twice the record makes a band's sums independent of where the bins fall."""
        return int(fft.next_fast_len(2 * self.samples, real=True))

    @cached_property
    def _edges(self) -> Array:
        """Of the cells, in bins."""
        edges = np.append(self.centres, self.centres[-1] + self.step) - self.step / 2
        return np.asarray(np.exp(edges) * self._length)

    @cached_property
    def _taper(self) -> Array:
        left = np.linspace(1 / _FADE, 0, self.samples).clip(max=1)
        return np.asarray(np.sin(np.pi / 2 * left) ** 2, np.float32)

    @cached_property
    def bins(self) -> Array:
        """ln(frequency) of the bins of `spectrum`. The first, at zero, counts as half a bin."""
        return np.asarray(np.log(np.arange(self._length // 2 + 1).clip(0.5) / self._length))

    @cached_property
    def spans(self) -> Array:
        """The width of each bin, in ln(frequency)."""
        return np.asarray(np.exp(-self.bins) / self._length)

    def spectrum(self, signal: Array) -> Array:
        """The power in each bin, of all channels, as a share of the highest."""
        signal = signal[:, : self.samples]
        if (signal == signal[:, :1]).all():
            raise InputError(f"it is silent for the {self.samples} samples that are used")
        centred = signal - signal.mean(axis=1, keepdims=True, dtype=float)
        level = (centred / np.abs(centred).max()).astype(np.float32)
        spectrum = fft.rfft(level * self._taper[: level.shape[1]], self._length)
        power = (spectrum.real**2 + spectrum.imag**2).sum(axis=0)
        return np.asarray(np.maximum(power / power.max(), _RANGE), float)

    def cells(self, spectrum: Array) -> Array:
        """The mean power in each cell, as a share of the highest."""
        total = np.interp(self._edges, np.arange(len(spectrum)) + 0.5, np.cumsum(spectrum))
        power = np.diff(total) / np.diff(self._edges)
        return np.asarray(np.maximum(power / power.max(), _RANGE), np.float32)

    def lag(self, power: Array, template: Array) -> int:
        """By how many cells `power` lies above the template."""
        length = fft.next_fast_len(len(power) + self.reach, real=True)
        # The fourth root lets weak resonances count, but not the noise.
        own, usual = fft.rfft(np.sqrt(np.sqrt([power, template])), length)
        lags = np.arange(-self.reach, self.reach + 1)
        return int(lags[fft.irfft(own * usual.conj(), length)[lags].argmax()])


def lowered(power: Array, lag: int) -> Array:
    return np.asarray(power.take(np.arange(len(power)) + lag, mode="clip"))
