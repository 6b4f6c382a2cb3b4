"""Amplitudes along rays: directivity, transmission, reflection, beam spread and attenuation.

All are in one unit: the signal of an element that faces the other across a metre of the array's
own medium. So a flaw's echo can be scaled by that of a wall.
"""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from ndtcore.arrays import Array
from ndtcore.ultrasound.boundaries import Boundaries
from ndtcore.ultrasound.rays import Geometry, layered_ray, legs, wall_ray
from ndtcore.ultrasound.record import Probe
from ndtcore.ultrasound.scattering import Scattering, Waves

MODES = "LT"


@dataclass(frozen=True)
class Beam:
    """The rays of one path. Arrays are (elements, points).

    amplitude: of the displacement at the point, without the element's directivity
    lateral:   slowness along the face of the element
    direction: from the point back along the ray, as the angle of `scattering`
    """

    mode: int
    time: Array
    amplitude: Array
    lateral: Array
    direction: Array


def directivity(lateral: Array, probe: Probe, frequency: float) -> Array:
    return np.sinc(frequency * probe.width * lateral)


def trace_beam(
    geometry: Geometry, walls: Boundaries, probe: Probe, path: str, points: Array
) -> Beam:
    """`points` is (points, 2)."""
    element_x, element_height = geometry.place(probe.x)
    offset = points[:, 0] - element_x[:, None]
    speeds, heights = legs(geometry, path, np.tile(points[:, 1], len(element_x)))
    heights[0] = np.repeat(element_height, len(points))
    time, slowness = layered_ray(np.abs(offset).ravel(), heights, speeds)
    slowness = np.copysign(slowness, offset.ravel())
    first, last = MODES.index(path[0]), MODES.index(path[-1])
    table = walls.launch[first] * (walls.back[first, last] if len(path) == 2 else 1)
    losses = np.array(geometry.attenuation)[[0, 1 + first, 1 + last]]
    amplitude = walls.look_up(table, slowness) * _spreading(
        slowness, heights, speeds, losses, speeds[0]
    )
    steepness = np.arccos((speeds[2] * slowness).clip(-1, 1))
    direction = np.pi + (steepness if len(path) == 1 else -steepness)
    arrays = time, amplitude.astype(np.complex64), _lateral(geometry, slowness), direction
    return Beam(last, *(array.reshape(offset.shape) for array in arrays))


def coupling(scattering: Scattering, geometry: Geometry, waves: Waves) -> Array:
    """The harmonics that, between two beams' amplitudes, give a flaw's echo.

    The way back is the way out reversed, by reciprocity, which brings in the factor here.
    """
    medium = (geometry.density_ratio or 0) * geometry.couplant**1.5 if geometry.couplant else 1
    factor = waves.speeds**2 / (np.sqrt(waves.frequency) * medium)
    return np.asarray(scattering.harmonics * factor[None, :, None, None])


def wall_echo(
    geometry: Geometry,
    walls: Boundaries,
    probe: Probe,
    tx: Array,
    rx: Array,
    fast_legs: int,
    slow_legs: int,
) -> tuple[Array, Array]:
    """The time and amplitude, at the centre frequency, of the echo that crosses the part so often
    as each mode. With no legs at all it is the echo of the front wall."""
    x, height = geometry.place(probe.x)
    offset, fast, slow = x[rx] - x[tx], geometry.longitudinal, geometry.shear
    time, slowness, heights, speeds = wall_ray(
        geometry, np.abs(offset), height[tx] + height[rx], fast_legs, slow_legs
    )
    slowness, amplitude = np.copysign(slowness, offset), np.zeros(len(tx), complex)
    for first, table in _wall_tables(walls, fast_legs, slow_legs).items():
        source = geometry.couplant or (fast, slow)[first]
        spreading = _spreading(slowness, heights, speeds, np.array(geometry.attenuation), source)
        amplitude += walls.look_up(table, slowness) * spreading
    for way in (slowness, -slowness):
        amplitude *= directivity(_lateral(geometry, way), probe, probe.frequency)
    return time, amplitude


def _wall_tables(walls: Boundaries, fast_legs: int, slow_legs: int) -> dict[int, Array]:
    """The coefficients of every order of the legs, summed for each first mode."""
    if not fast_legs + slow_legs:
        return {0: walls.echo}
    tables: dict[int, Array] = {}
    for modes in product((0, 1), repeat=fast_legs + slow_legs):
        if sum(modes) == slow_legs:
            table = walls.launch[modes[0]] * walls.receive[modes[-1]]
            for bounce, pair in enumerate(pairwise(modes)):
                table = table * (walls.front if bounce % 2 else walls.back)[pair]
            tables[modes[0]] = tables.get(modes[0], 0) + table
    return tables


def _spreading(
    slowness: Array, heights: Array, speeds: Array, losses: Array, source: float
) -> Array:
    """One over the root of the ray tube's width, times the attenuation."""
    squares = np.maximum(1 - (speeds[:, None] * slowness) ** 2, 1e-12)
    lengths = heights / np.sqrt(squares)
    width = (
        np.maximum(1 - (source * slowness) ** 2, 1e-12) / source * (speeds @ (lengths / squares))
    )
    return np.asarray(np.exp(-losses @ lengths) / np.sqrt(width))


def _lateral(geometry: Geometry, slowness: Array) -> Array:
    """For a wave that leaves the array with this horizontal slowness."""
    if not geometry.couplant:
        return slowness
    downward = np.sqrt(np.maximum(geometry.couplant**-2 - slowness**2, 0))
    return np.asarray(slowness * np.cos(geometry.angle) - downward * np.sin(geometry.angle))
