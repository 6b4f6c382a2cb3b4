"""Rays through the flat layers of an inspection: couplant, part, and back from the back wall."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numba import njit

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.threads import threaded

PATHS = ("L", "T", "LL", "LT", "TL", "TT")
_THINNEST = 1e-9  # m; keeps a ray defined for a point on a wall
_MISS = 1e-7  # m; by Fermat's principle the error in time is of second order in this


@dataclass(frozen=True)
class Geometry:
    """A flat part under a linear array, in SI units. No couplant speed means contact.

    `standoff` is the height of the array's middle; a positive `angle` lifts its last element.
    The rest matters only to amplitudes: the couplant's density over the part's, and the attenuation
    in Np/m of the couplant, of longitudinal waves and of shear waves.
    """

    longitudinal: float
    shear: float
    thickness: float | None = None
    couplant: float | None = None
    standoff: float = 0.0
    angle: float = 0.0
    density_ratio: float | None = None
    attenuation: tuple[float, float, float] = (0.0, 0.0, 0.0)

    @property
    def paths(self) -> tuple[str, ...]:
        return PATHS if self.thickness else PATHS[:2]

    def speed(self, mode: str) -> float:
        return self.longitudinal if mode == "L" else self.shear

    def place(self, along_array: Array) -> tuple[Array, Array]:
        """Each element's x, and its height above the part."""
        height = self.standoff + along_array * np.sin(self.angle)
        if self.couplant and height.min() <= 0:
            raise InputError("this stand-off and angle put an element inside the part")
        return along_array * np.cos(self.angle), height


def views(paths: tuple[str, ...]) -> dict[str, tuple[int, int]]:
    """Each view's transmit and receive path. A name lists the legs as the wave travels them."""
    pairs = combinations_with_replacement(range(len(paths)), 2)
    return {f"{paths[out]}-{paths[back][::-1]}": (out, back) for out, back in pairs}


def travel_times(geometry: Geometry, along_array: Array, points: Array) -> Array:
    """One-way times to points (x, z) of shape (..., 2); the result is (paths, elements, ...)."""
    element_x, element_height = geometry.place(along_array)
    x, z = points.reshape(-1, 2).T.astype(float)
    times = np.empty((len(geometry.paths), len(element_x), len(x)))

    def trace(index: int) -> None:
        speeds, heights = legs(geometry, geometry.paths[index], z)
        tangents = np.zeros(len(x))  # each element starts from its neighbour's rays
        for element, row in enumerate(times[index]):
            heights[0] = element_height[element]
            _solve(np.abs(x - element_x[element]), heights, speeds, tangents, row)

    list(threaded(trace, range(len(times))))
    return times.reshape(*times.shape[:2], *points.shape[:-1])


def legs(geometry: Geometry, path: str, z: Array) -> tuple[Array, Array]:
    """Speeds (3,) and heights (3, points) of the legs: couplant (left at 0), down, and up."""
    speeds = [
        geometry.couplant or geometry.speed(path[0]),
        *map(geometry.speed, path[0] + path[-1]),
    ]
    heights = np.zeros((3, len(z)))
    if len(path) == 1:
        heights[1] = np.maximum(z, _THINNEST)
    else:
        heights[1] = geometry.thickness
        heights[2] = np.maximum(heights[1] - z, _THINNEST)
    return np.array(speeds, float), heights


def layered_ray(offset: Array, heights: Array, speeds: Array) -> tuple[Array, Array]:
    """Time and horizontal slowness of rays that cover `offset` through three layers.

    `heights` has the shape (3, rays). The fastest layer must have some height.
    """
    tangents, times = np.zeros(len(offset)), np.empty(len(offset))
    _solve(offset, heights, speeds, tangents, times)
    return times, tangents / np.hypot(1, tangents) / speeds.max()


def wall_ray(
    geometry: Geometry, apart: Array, water: Array, fast_legs: int, slow_legs: int
) -> tuple[Array, Array, Array, Array]:
    """Time, slowness, heights and speeds of the ray between two elements that crosses the part so
    often as each mode. `water` is the sum of the elements' heights."""
    counts = fast_legs, slow_legs
    heights = np.vstack([water, np.outer(counts, np.full(len(apart), geometry.thickness or 0.0))])
    speeds = np.array([geometry.couplant or 0, geometry.longitudinal, geometry.shear], float)
    crossed = np.array([bool(geometry.couplant), *map(bool, counts)])
    speeds[~crossed] = speeds[crossed].min()
    return *layered_ray(apart, heights, speeds), heights, speeds


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _solve(offset: Array, heights: Array, speeds: Array, tangents: Array, times: Array) -> None:
    """Newton's method on the tangent of the angle in the fastest layer.

    By Snell's law the distance covered is concave in that tangent, so any start converges.
    """
    fastest = speeds.max()
    ratios = (speeds[0] / fastest, speeds[1] / fastest, speeds[2] / fastest)
    for start in range(0, len(offset), 256):  # short runs, so that one slow ray delays few
        first, last = np.uint64(start), np.uint64(min(start + 256, len(offset)))
        for _ in range(100):
            missed = 0
            for ray in range(first, last):
                tangent = tangents[ray]
                covered = slope = vertical = 0.0
                for layer in range(3):
                    ratio, height = ratios[layer], heights[layer, ray]
                    square = 1 + (1 - ratio * ratio) * tangent * tangent
                    inverse = 1 / np.sqrt(square)
                    covered += height * ratio * inverse * tangent
                    slope += height * ratio * inverse**3
                    vertical += height / ratio * square * inverse
                miss = offset[ray] - covered
                missed += abs(miss) > _MISS
                secant = np.sqrt(1 + tangent * tangent)
                times[ray] = (tangent * offset[ray] + vertical) / (secant * fastest)
                tangents[ray] = max(tangent + miss / slope, 0.0)
            if not missed:
                break
