"""A short-time Fourier transform summed into bands, as one kernel.

Frames go through the FFT side by side, so that every butterfly is a vector operation and the
spectrogram itself never leaves the cache.
"""

from functools import cache

import numpy as np
from numba import njit, uint64

from ndtcore.arrays import Array

_LANES = 32


def band_power(signal: Array, window: Array, shift: int, filters: Array) -> Array:
    """(frames, bands), with no padding. The window's length must be a power of two, and
    `filters` is (bands, bins)."""
    arrays = (np.require(array, np.float32, "CW") for array in (signal, window, filters))
    return _band_power(*arrays, shift, *_tables(len(window)))


@cache
def _tables(length: int) -> tuple[Array, Array]:
    """Where each bin of the half-length transform ends up, and the roots of unity."""
    order = np.zeros(1, np.int64)
    while len(order) < length // 2:
        order = np.append(2 * order, 2 * order + 1)
    return order, np.exp(-2j * np.pi * np.arange(length // 2 + 1) / length).astype(np.complex64)


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
def _band_power(
    signal: Array, window: Array, filters: Array, shift: int, order: Array, roots: Array
) -> Array:
    half, frames = len(order), (len(signal) - len(window)) // shift + 1
    result = np.empty((frames, len(filters)), np.float32)
    real, imaginary = np.empty(half * _LANES, np.float32), np.empty(half * _LANES, np.float32)
    power, bands = np.empty(_LANES, np.float32), np.empty((len(filters), _LANES), np.float32)
    for first in range(0, frames, _LANES):
        for lane in range(_LANES):  # even samples are the real part, and odd ones the imaginary
            start = min(first + lane, frames - 1) * shift
            for row in range(half):
                place, at = uint64(row * _LANES + lane), uint64(start + 2 * row)
                real[place] = signal[at] * window[uint64(2 * row)]
                imaginary[place] = signal[at + uint64(1)] * window[uint64(2 * row + 1)]
        _transform(real, imaginary, order, roots)
        bands.fill(0)
        for k in range(half + 1):
            _bin_power(real, imaginary, order[k % half], order[(half - k) % half], roots[k], power)
            for band in range(len(filters)):
                weight = filters[band, k]
                if weight:
                    for lane in range(len(power)):
                        bands[band, lane] += weight * power[lane]
        for lane in range(min(_LANES, frames - first)):
            for band in range(len(filters)):
                result[first + lane, band] = bands[band, lane]
    return result


@njit(inline="always")
def _transform(real: Array, imaginary: Array, order: Array, roots: Array) -> None:
    """Cooley and Tukey's FFT in place, in the form with one root for each block."""
    blocks, span = 1, len(real) // 2
    while blocks < len(order):
        for block in range(blocks):
            root, start = roots[order[block]], uint64(2 * block * span)
            for step in range(span):
                a = start + uint64(step)
                b = a + uint64(span)
                x = root.real * real[b] - root.imag * imaginary[b]
                y = root.real * imaginary[b] + root.imag * real[b]
                u, v = real[a], imaginary[a]
                real[a], imaginary[a], real[b], imaginary[b] = u + x, v + y, u - x, v - y
        blocks, span = 2 * blocks, span // 2


@njit(inline="always")
def _bin_power(
    real: Array, imaginary: Array, row: int, mirror: int, root: complex, power: Array
) -> None:
    """A bin of the real signal, from that of the packed one and its mirror image."""
    for lane in range(len(power)):
        a, b = uint64(row * _LANES + lane), uint64(mirror * _LANES + lane)
        odd_x, odd_y = imaginary[a] + imaginary[b], real[b] - real[a]
        x = real[a] + real[b] + root.real * odd_x - root.imag * odd_y
        y = imaginary[a] - imaginary[b] + root.real * odd_y + root.imag * odd_x
        power[lane] = np.float32(0.25) * (x * x + y * y)
