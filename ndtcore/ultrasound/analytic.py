"""The paper's band-pass filter and analytic signal (section 2a)."""

import numpy as np
from scipy import fft

from ndtcore.arrays import Array

_HALF_BAND = 0.9  # the -40 dB points, 0.5 and 9.5 MHz, as a share of the 5 MHz centre
BAND_TOP = 2.25  # centre frequencies; the gain above is under -77 dB
RINGING = 4  # cycles, after which the filter's impulse response has died away


def analytic_gain(frequencies: Array, centre: float) -> Array:
    """The Gaussian filter, doubled at positive frequencies and zero elsewhere."""
    gaussian = 0.01 ** (((frequencies - centre) / (_HALF_BAND * centre)) ** 2)
    return np.where(frequencies > 0, 2 * gaussian, 0.0)


def analytic_signal(traces: Array, time_step: float, centre: float) -> Array:
    """Filtered analytic traces, at the samples of the real ones along the last axis."""
    samples = traces.shape[-1]
    length = fft.next_fast_len(samples + int(RINGING / (centre * time_step)))
    spectrum = fft.rfft(traces - traces.mean(axis=-1, keepdims=True), length)
    spectrum *= analytic_gain(fft.rfftfreq(length, time_step), centre)
    return np.asarray(fft.ifft(spectrum, length))[..., :samples]
