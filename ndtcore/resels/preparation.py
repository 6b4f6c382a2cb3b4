"""What may be done to each channel before fusion (section 3), as its slabs are read."""

import math
from dataclasses import replace

import numpy as np
from scipy import fft

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.volumes import Volume, in_memory

MAX_SAFT_VOXELS = 2**24


def _numbers(slab: Array) -> Array:
    """Floating point, in which differences of counts cannot wrap round."""
    with np.errstate(over="ignore"):
        return slab.astype(np.complex64 if np.iscomplexobj(slab) else np.float32, copy=False)


def minus_baseline(volume: Volume, baseline: Volume, *, rf: bool = False) -> Volume:
    """The change since an earlier scan on the same grid; its size, unless the data are `rf`."""
    if baseline.shape != volume.shape or baseline.split != volume.split:
        raise InputError(
            f"{baseline.name}: a baseline needs the shape {volume.shape} and the memory order of "
            f"{volume.name}"
        )

    def read(start: int, stop: int) -> Array:
        change = _numbers(volume.read(start, stop)) - _numbers(baseline.read(start, stop))
        return change if rf else np.abs(change)

    return replace(volume, read=read)


def _spectrum(slab: Array, length: int) -> Array:
    """Of the analytic A-scans, without any offset that the recorder added."""
    traces = _numbers(slab.real)
    return np.asarray(2 * fft.rfft(traces - traces.mean(axis=0), length, axis=0))


def envelope(volume: Volume) -> Volume:
    """Of full-waveform A-scans, padded so that the back wall cannot wrap round to the front."""
    depths = volume.shape[0]
    length = fft.next_fast_len(depths + 64)

    def read(start: int, stop: int) -> Array:
        analytic = fft.ifft(_spectrum(volume.read(start, stop), length), length, axis=0)
        return np.asarray(np.abs(analytic[:depths]))

    return replace(volume, read=read)


def saft(volume: Volume, pitches: Array, standoff: float) -> Volume:
    """The envelope of full-waveform A-scans, focused by Stolt's form of SAFT.

    `pitches` are the voxel's edges. `standoff` is the depth of the first sample under the probe
    or its focus, with any water counted at its length times its speed over the part's.
    """
    if math.prod(volume.shape) > MAX_SAFT_VOXELS:
        raise InputError(f"{volume.name}: SAFT is limited to {MAX_SAFT_VOXELS} voxels")
    depths, steps, scans = volume.shape
    length, *padded = map(fft.next_fast_len, (2 * depths, steps + steps // 4, scans + scans // 4))
    traces = volume.read(0, volume.shape[volume.split])
    spectrum = fft.fft2(_spectrum(traces, length), padded, axes=(1, 2), overwrite_x=True)
    k_z = 2 * np.pi * fft.rfftfreq(length, pitches[0])[:, None]
    k_x, k_y = (2 * np.pi * fft.fftfreq(n, d) for n, d in zip(padded, pitches[1:], strict=True))
    middle = depths * pitches[0] / 2  # as the origin, it makes the spectrum smooth to interpolate
    for column, k in enumerate(k_x):
        recorded = np.sqrt(k_z**2 + k**2 + k_y**2)
        share, row = np.modf((recorded / k_z[1]).clip(max=len(k_z) - 1))
        centred = np.pad(spectrum[:, column] * np.exp(1j * k_z * middle), ((0, 1), (0, 0)))
        low, high = (np.take_along_axis(centred, row.astype(int) + up, 0) for up in (0, 1))
        phase = np.exp(1j * ((k_z - recorded) * standoff - recorded * middle))
        spectrum[:, column] = ((1 - share) * low + share * high) * phase * (recorded < k_z[-1])
    spectrum = fft.ifft2(spectrum, axes=(1, 2), overwrite_x=True)[:, :steps, :scans]
    image = np.abs(fft.ifft(spectrum, length, axis=0)[:depths])
    return in_memory(volume.name, image, volume.placement, volume.gate)


def amplitudes(volume: Volume, span: tuple[int, int]) -> Array:
    """A slab of counts, or in single precision. NaN marks what was not scanned."""
    slab = volume.read(*span)
    if slab.dtype in (np.uint8, np.uint16):
        return slab
    slab = _numbers(slab)
    slab = np.abs(slab) if np.iscomplexobj(slab) else slab
    if np.fmin.reduce(slab, axis=None) < 0:
        raise InputError(
            f"{volume.name}: it has negative values: give --rf for full waveforms, "
            "or convert decibels to amplitudes"
        )
    if np.fmax.reduce(slab, axis=None) == np.inf:
        raise InputError(f"{volume.name}: it has infinite values, or values over 3e38")
    return slab
