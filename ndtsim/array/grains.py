"""Grain noise: single scattering by cubic crystals, at random places and orientations.

A cubic crystal at the angle a differs from the mean only in its shear stiffness. In Born's
approximation its echo is Re(g g' exp(-4ia)), where g is each wave's complex shear strain.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from scipy import fft

from ndtcore.arrays import Array
from ndtcore.grid import Grid
from ndtcore.ultrasound.beams import directivity, trace_beam
from ndtcore.ultrasound.boundaries import boundaries
from ndtcore.ultrasound.rays import Geometry
from ndtcore.ultrasound.record import Record
from ndtsim.echoes import pulse_spectrum

FRAMES = 8  # share one set of rays; each has its own angle for every grain
_FINE = 3  # echoes are placed on a time axis this much finer than the record's
_MARGIN = 1e-3  # m around the region, in which grains are as dense as inside it
_NEAR, _FAR = 0.5, 1.6  # spacing in shear wavelengths; far grains are out of focus, so few will do
_RUN = 256  # grains at a time: few enough to stay in the cache
_GROUP = 8


def grain_frames(
    rng: np.random.Generator, record: Record, geometry: Geometry, region: Grid
) -> Iterator[Array]:
    """Frames without end. The grains' strength has a variance of 1 for each square metre."""
    while True:
        places, areas = _places(rng, record, geometry, region)
        turns = rng.uniform(0, 2 * np.pi, (*areas.shape, 1, FRAMES)) + np.array([[0], [np.pi / 2]])
        crystals = np.cos(turns) * np.sqrt(2 * areas)[..., None, None]
        frames = _traces(record, _rays(record, geometry, places), crystals.astype(np.float32))
        while frames:
            yield frames.pop(0)  # so that each is freed once it has been used


def _places(
    rng: np.random.Generator, record: Record, geometry: Geometry, region: Grid
) -> tuple[Array, Array]:
    """One grain in each cell of a lattice, so that the noise has no bald patches; and its area."""
    wavelength = geometry.shear / record.probe.frequency
    depth = geometry.thickness or 2 * region.z[-1]
    low = np.array([region.x[0] - _MARGIN, max(region.z[0] - _MARGIN, 0)])
    high = np.array([region.x[-1] + _MARGIN, min(region.z[-1] + _MARGIN, depth)])
    ends = np.concatenate([record.probe.x, region.x])
    part = np.array([ends.min(), 0]), np.array([ends.max() + depth, depth])
    near, near_area = _lattice(rng, low, high, _NEAR * wavelength)
    far, far_area = _lattice(rng, *part, _FAR * wavelength)
    far = far[((far < low) | (far > high)).any(axis=1)]
    spare = near[:1].repeat(-(len(near) + len(far)) % _RUN, axis=0)  # fills the last run
    areas = np.repeat([near_area, far_area, 0], [len(near), len(far), len(spare)])
    return np.vstack([near, far, spare]).reshape(-1, _RUN, 2), areas.reshape(-1, _RUN)


def _lattice(rng: np.random.Generator, low: Array, high: Array, step: float) -> tuple[Array, float]:
    counts = np.ceil((high - low) / step).astype(int)
    cells, sides = np.indices(tuple(counts)).reshape(2, -1).T, (high - low) / counts
    return low + (cells + rng.uniform(size=cells.shape)) * sides, float(sides.prod())


def _rays(record: Record, geometry: Geometry, places: Array) -> Array:
    """One-way delays in fine samples, and g's two parts; (elements, runs, paths, 3, grains)."""
    probe, walls = record.probe, boundaries(geometry)
    rays = np.empty((len(probe.x), len(places), len(geometry.paths), 3, _RUN), np.float32)
    for number, path in enumerate(geometry.paths):
        for run, points in enumerate(places):
            beam = trace_beam(geometry, walls, probe, path, points)
            twice = (2 * beam.direction + beam.mode * np.pi / 2).astype(np.float32)
            strain = np.abs(beam.amplitude) * (geometry.shear / geometry.speed(path[-1]))
            strain *= directivity(beam.lateral.astype(np.float32), probe, probe.frequency)
            # The phase that the walls add is taken as a delay, which is right at the centre.
            time = beam.time + np.angle(beam.amplitude) / (2 * np.pi * probe.frequency)
            delay = (time - record.start_time / 2) * _FINE / record.time_step
            parts = delay, strain * np.cos(twice), strain * np.sin(twice)
            rays[:, run, number] = np.stack(parts, axis=1)
    return rays


def _traces(record: Record, rays: Array, crystals: Array) -> list[Array]:
    length = fft.next_fast_len(record.samples + 32, real=True)
    frequencies = fft.rfftfreq(length, record.time_step)
    rising = (frequencies / record.probe.frequency) ** 1.5  # Rayleigh's law in two dimensions
    pulse = (pulse_spectrum(frequencies, record) * rising).astype(np.float32)[:, None]
    frames = [np.empty((len(record.tx), record.samples), np.float32) for _ in range(FRAMES)]
    for trace, (tx, rx) in enumerate(zip(record.tx, record.rx, strict=True)):
        spikes = _spikes(rays[tx], rays[rx], crystals, _FINE * length)
        spectrum = fft.rfft(spikes, axis=0)[: len(pulse)] * pulse
        for frame, samples in zip(frames, fft.irfft(spectrum, length, axis=0).T, strict=True):
            frame[trace] = samples[: record.samples]
    return frames


@njit(cache=True, nogil=True, fastmath=True)
def _spikes(out: Array, back: Array, crystals: Array, length: int) -> Array:
    """Each grain's echo by each pair of paths, at its nearest sample; (samples, frames)."""
    spikes = np.zeros((length + 1, FRAMES), np.float32)  # the end rows take what is out of range
    rows, parts = np.empty(_RUN, np.int32), np.empty((2, _RUN), np.float32)
    at = spikes.ctypes.data, rows.ctypes.data, parts.ctypes.data, crystals.ctypes.data
    for run in range(len(crystals)):
        for a in range(out.shape[1]):
            for b in range(back.shape[1]):
                _pair(out[run, a], back[run, b], np.float32(length), rows, parts[0], parts[1])
                for k in range(0, _RUN, _GROUP):
                    crystal = at[3] + 8 * FRAMES * (run * _RUN + k)
                    # numba supplies the context
                    _add_echoes(at[0], at[1] + 4 * k, at[2] + 4 * k, crystal)  # type: ignore[call-arg]
    spikes[0] = 0
    return spikes[:length]


@njit(cache=True, nogil=True, fastmath=True)
def _pair(a: Array, b: Array, last: Any, rows: Array, real: Array, imaginary: Array) -> None:
    for k in range(len(rows)):
        delay = a[0, k] + b[0, k] + np.float32(0.5)
        rows[k] = np.int32(min(max(delay, np.float32(0)), last))
    for k in range(len(rows)):
        real[k] = a[1, k] * b[1, k] - a[2, k] * b[2, k]
        imaginary[k] = a[1, k] * b[2, k] + a[2, k] * b[1, k]


@intrinsic
def _add_echoes(context: Any, spikes: Any, rows: Any, parts: Any, crystals: Any) -> Any:
    """spikes[rows[k]] += parts[:, k] @ crystals[k] for a group of grains, all given by address.

    The compiler does not vectorise so short a loop, nor start a group's loads before its stores.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes, index = ir.VectorType(ir.FloatType(), FRAMES), ir.IntType(32)
        kinds = lanes, index, lanes.element, lanes
        spikes, rows, parts, crystals = (
            builder.inttoptr(a, kind.as_pointer()) for a, kind in zip(arguments, kinds, strict=True)
        )

        def load(base: Any, offset: int) -> Any:
            return builder.load(builder.gep(base, [index(offset)]), align=4)

        def term(k: int, part: int) -> Any:
            single = builder.insert_element(lanes(None), load(parts, part * _RUN + k), index(0))
            spread = builder.shuffle_vector(single, single, ir.VectorType(index, FRAMES)(None))
            return builder.fmul(spread, load(crystals, 2 * k + part))

        targets = [builder.gep(spikes, [load(rows, k)]) for k in range(_GROUP)]
        echoes = [builder.fadd(term(k, 0), term(k, 1)) for k in range(_GROUP)]
        for target, echo in zip(targets, echoes, strict=True):
            builder.store(builder.fadd(load(target, 0), echo), target, align=4)

    return types.void(*[types.int64] * 4), generate
