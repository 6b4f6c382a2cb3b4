"""The ray model of E: the amplitude that a flaw at each pixel would have in each view.

A scattering matrix is a short Fourier series in both angles. So the sum over element pairs factors
into one sum over elements for each path and harmonic, which all flaws share.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numba import njit
from threadpoolctl import threadpool_limits

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.setup import Crack, Hole
from ndtcore.threads import threaded
from ndtcore.ultrasound.beams import coupling, directivity, trace_beam
from ndtcore.ultrasound.boundaries import boundaries
from ndtcore.ultrasound.crack import crack_scattering
from ndtcore.ultrasound.hole import hole_scattering
from ndtcore.ultrasound.rays import Geometry, views
from ndtcore.ultrasound.record import Probe
from ndtcore.ultrasound.scattering import Scattering, Waves

MAX_VALUES = 2**28
_CHUNK = 256  # points at a time


def scattering_of(defect: Hole | Crack, waves: Waves) -> Scattering:
    if isinstance(defect, Hole):
        return hole_scattering(defect.diameter_mm * 1e-3, waves)
    return upright_crack(defect.length_mm * 1e-3, waves).turned(np.radians(defect.tilt_deg))


@lru_cache(maxsize=64)
def upright_crack(length: float, waves: Waves) -> Scattering:
    return crack_scattering(length, 0.0, waves)


def sensitivity(
    defects: Sequence[Hole | Crack], geometry: Geometry, probe: Probe, points: Array
) -> Array:
    """E at the centre frequency, in the unit of `beams`, for points (x, z) of shape (..., 2).

    The result is (defects, views, ...). Elements in `probe.dead` are left out.
    """
    flat, pairs = points.reshape(-1, 2), list(views(geometry.paths).values())
    if len(defects) * len(pairs) * len(flat) > MAX_VALUES:
        raise InputError(f"defects times views times pixels is over the limit of {MAX_VALUES}")
    waves, walls = (
        Waves(geometry.longitudinal, geometry.shear, probe.frequency),
        boundaries(geometry),
    )
    flaws = [
        coupling(scattering_of(d, waves), geometry, waves).astype(np.complex64) for d in defects
    ]
    order = max(flaw.shape[-1] for flaw in flaws) // 2
    alive = ~np.isin(np.arange(len(probe.x)), probe.dead)[:, None]
    result = np.empty((len(flaws), len(pairs), len(flat)), np.float32)

    def fill(start: int) -> None:
        chunk, modes, moments = slice(start, start + _CHUNK), [], []
        for path in geometry.paths:
            beam = trace_beam(geometry, walls, probe, path, flat[chunk])
            weights = beam.amplitude * (
                alive * directivity(beam.lateral, probe, probe.frequency)
            ).astype("f4")
            angle = beam.direction.astype("f4")
            modes.append(beam.mode)
            moments.append(
                _moments(
                    weights.real.copy(), weights.imag.copy(), np.cos(angle), np.sin(angle), order
                )
            )
        for flaw, maps in zip(flaws, result, strict=True):
            used = slice(order - flaw.shape[-1] // 2, order + flaw.shape[-1] // 2 + 1)
            scattered: dict[tuple[int, int], Array] = {}
            for view, (out, back) in enumerate(pairs):
                if (key := (out, modes[back])) not in scattered:
                    scattered[key] = flaw[modes[out], modes[back]].T @ moments[out][used]
                _magnitude_of_products(scattered[key], moments[back][used], maps[view, chunk])

    with threadpool_limits(1):  # our threads already use the cores
        list(threaded(fill, range(0, len(flat), _CHUNK)))
    return result.reshape(*result.shape[:2], *points.shape[:-1])


@njit(cache=True, nogil=True, fastmath=True)
def _moments(real: Array, imaginary: Array, cosine: Array, sine: Array, order: int) -> Array:
    """The sum over elements of weight * exp(i m angle); (harmonics, points)."""
    points = real.shape[1]
    total_real, total_imaginary = np.zeros((2, 2 * order + 1, points), np.float32)
    for element in range(len(real)):
        for way in (1, -1):
            a, b = real[element].copy(), imaginary[element].copy()
            c, s = cosine[element], np.float32(way) * sine[element]
            share = np.float32(0.5)  # harmonic 0 is met both ways
            for step in range(order + 1):
                row_real, row_imaginary = (
                    total_real[order + way * step],
                    total_imaginary[order + way * step],
                )
                for p in range(points):
                    row_real[p] += share * a[p]
                    row_imaginary[p] += share * b[p]
                    a[p], b[p] = a[p] * c[p] - b[p] * s[p], a[p] * s[p] + b[p] * c[p]
                share = np.float32(1)
    return np.asarray(total_real + np.complex64(1j) * total_imaginary)


@njit(cache=True, nogil=True, fastmath=True)
def _magnitude_of_products(first: Array, second: Array, result: Array) -> None:
    total = np.zeros(len(result), np.complex64)
    for harmonic in range(len(first)):
        for point in range(len(total)):
            total[point] += first[harmonic, point] * second[harmonic, point]
    result[:] = np.abs(total)
