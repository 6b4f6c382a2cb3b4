"""Find a kind of part's resonances from its sound alone, and measure them in each recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.resonance.spectra import LogAxis, lowered

MOST_RESONANCES = 100
_TEMPLATE_RECORDINGS = 48
_PROMINENCE = np.log(2)  # over the valleys beside a peak
_HEIGHT = np.log(100)  # over the noise floor


@dataclass(frozen=True)
class Resonances:
    """`template` is the usual spectrum on the axis. Resonance k lies in the cells from `edges[k]`
    to `edges[k + 1]`."""

    axis: LogAxis
    template: Array
    edges: Array

    def measure(self, signal: Array) -> Array:
        """The ln of each resonance's frequency and of its width over frequency; (2, resonances).

        The frequency is the centroid of squared power. The width is that of a flat band with the
        same sums of power and of squared power, so both damping and splitting raise it.
        """
        axis, power = self.axis, self.axis.spectrum(signal)
        lag = axis.lag(axis.cells(power), self.template)
        # The sums are over bins: a cell can be as wide as a resonance, and would blur it.
        edges = np.searchsorted(axis.bins, axis.centres[self.edges] + lag * axis.step)
        edges = edges.clip(max=len(power) - 1)
        power_span = power * axis.spans
        square_span = power * power_span
        total, weight, moment = (
            np.add.reduceat(values, edges)[:-1]
            for values in (power_span, square_span, square_span * axis.bins)
        )
        return np.array([moment / weight, np.log(total**2 / weight)])


def find_resonances(signals: Sequence[Array]) -> Resonances:
    """The peaks of the good parts' aligned spectra, each with its band from valley to valley."""
    from scipy.signal import find_peaks

    axis = LogAxis(min(signal.shape[1] for signal in signals))
    chosen = signals[:: -(-len(signals) // _TEMPLATE_RECORDINGS)]
    spectra = [axis.cells(axis.spectrum(signal)) for signal in chosen]
    template = spectra[0]
    for _ in range(2):
        lags = np.array([axis.lag(power, template) for power in spectra])
        lags -= int(np.median(lags))
        template = np.exp(np.log(list(map(lowered, spectra, lags))).mean(axis=0))
    level = np.log(template)
    floor = np.quantile(level, 0.1, weights=np.exp(axis.centres), method="inverted_cdf")
    peaks, found = find_peaks(level, height=floor + _HEIGHT, prominence=_PROMINENCE)
    if not len(peaks):
        raise InputError("the recordings share no resonance that is 20 dB above their noise")
    peaks = np.sort(peaks[np.argsort(-found["prominences"])[:MOST_RESONANCES]])
    bounds = [0, *peaks, len(level)]
    edges = [low + level[low:high].argmin() for low, high in pairwise(bounds)]
    return Resonances(axis, template, np.array(edges))
