"""A short-time Fourier transform summed into bands, as one kernel.

Frames go through the FFT side by side, so that every butterfly is a vector operation and the
spectrogram itself never leaves the cache.
"""

from functools import cache

import numpy as np
from numba import njit, uint64

from ndtcore.arrays import Array

_LANES = 64  # the compiler does not vectorise shorter loops


def band_power(signal: Array, window: Array, shift: int, filters: Array) -> Array:
    """(frames, bands), with no padding. The window's length must be a power of two, and
    `filters` is (bands, bins)."""
    signal, window, filters = (
        np.require(array, np.float32, ["C", "W"]) for array in (signal, window, filters)
    )
    used = filters != 0
    spans = np.column_stack([used.argmax(axis=1), used.shape[1] - used[:, ::-1].argmax(axis=1)])
    return _band_power(signal, window, filters, spans, shift, *_tables(len(window)))


@cache
def _tables(length: int) -> tuple[Array, Array]:
    """Where each bin of the half-length transform ends up, and the roots of unity."""
    order = np.zeros(1, np.int64)
    while len(order) < length // 2:
        order = np.append(2 * order, 2 * order + 1)
    return order, np.exp(-2j * np.pi * np.arange(length // 2 + 1) / length).astype(np.complex64)


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
def _band_power(
    signal: Array,
    window: Array,
    filters: Array,
    spans: Array,
    shift: int,
    order: Array,
    roots: Array,
) -> Array:
    half, frames = len(order), (len(signal) - len(window)) // shift + 1
    result = np.empty((frames, len(filters)), np.float32)
    real, imaginary = np.empty(half * _LANES, np.float32), np.empty(half * _LANES, np.float32)
    power, total = np.empty((half + 1) * _LANES, np.float32), np.empty(_LANES, np.float32)
    for first in range(0, frames, _LANES):
        lanes = min(_LANES, frames - first)
        for row in range(half):  # even samples are the real part, and odd ones the imaginary
            even, odd = window[2 * row], window[2 * row + 1]
            for lane in range(_LANES):
                place = uint64(row * _LANES + lane)
                at = uint64((first + min(lane, lanes - 1)) * shift + 2 * row)
                real[place], imaginary[place] = even * signal[at], odd * signal[at + uint64(1)]
        _transform(real, imaginary, order, roots)
        _unpack_power(real, imaginary, order, roots, power)
        for band, (low, high) in enumerate(spans):
            total.fill(0)
            for k in range(low, high):
                weight = filters[band, k]
                for lane in range(len(total)):
                    total[lane] += weight * power[uint64(k * _LANES + lane)]
            for lane in range(lanes):
                result[first + lane, band] = total[lane]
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
def _unpack_power(real: Array, imaginary: Array, order: Array, roots: Array, power: Array) -> None:
    """Each bin of the real signal, from that of the packed one and its mirror image."""
    half = len(order)
    for k in range(half + 1):
        row, mirror, root = order[k & (half - 1)], order[-k & (half - 1)], roots[k]
        for lane in range(_LANES):
            a, b = uint64(row * _LANES + lane), uint64(mirror * _LANES + lane)
            odd_x, odd_y = imaginary[a] + imaginary[b], real[b] - real[a]
            x = real[a] + real[b] + root.real * odd_x - root.imag * odd_y
            y = imaginary[a] - imaginary[b] + root.real * odd_y + root.imag * odd_x
            power[uint64(k * _LANES + lane)] = np.float32(0.25) * (x * x + y * y)
