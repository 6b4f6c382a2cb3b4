"""The points at which densities are evaluated (section 2.2.1, step 1)."""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.hits.geometry import Affine, bounds, circular_mean, corners
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.survey import Sensor, Survey

MAX_POINTS = 2_000_000_000
MAX_COLUMNS = 1_000_000
_SLAB_POINTS = 1 << 17  # small enough to stay in the cache


@dataclass(frozen=True)
class Slab:
    """Whole rows of one plane: the part of the lattice that is in memory at a time."""

    plane: int
    rows: range


@dataclass(frozen=True)
class Lattice:
    """`placement` maps an index (column, row[, plane]) to the part. `counts` is in that order."""

    placement: Affine
    counts: tuple[int, ...]
    periodic: bool = False

    @property
    def steps(self) -> Array:
        return np.asarray(np.linalg.norm(self.placement.matrix, axis=0))

    def slabs(self) -> list[Slab]:
        columns, rows, planes = (*self.counts, 1)[:3]
        height = max(1, _SLAB_POINTS // columns)
        return [
            Slab(plane, range(first, min(first + height, rows)))
            for plane in range(planes)
            for first in range(0, rows, height)
        ]


def lattice_for(survey: Survey, kernel: Kernel, samples: float | None = None) -> Lattice:
    """At the finest pitch along each axis, as in section 3.4, or at `samples` points to the
    narrowest half-width where that is coarser."""
    frame = _frame(survey)
    pitches, widths, extents = [], [], []
    for sensor in survey.sensors:
        to_own = sensor.placement.inverse.after(frame)
        half_widths = kernel.half_widths(sensor, survey.uncertainty)
        pitches.append(_along_axes(sensor.pitch, to_own))
        widths.append(_along_axes(half_widths, to_own))
        if (box := extent(sensor, half_widths)) is not None:
            extents.append(to_own.inverse(corners(box)))
    steps = np.maximum(np.min(pitches, axis=0), np.min(widths, axis=0) / (samples or np.inf))
    low, high = bounds(np.concatenate(extents or [np.zeros((1, survey.axes))]))
    counts = np.maximum(np.ceil((high - low) / steps - 1e-6), 1)
    if survey.circumference is not None:
        counts[0] = max(1, np.round(survey.circumference / steps[0]))
        low[0], steps[0] = 0, survey.circumference / counts[0]
    if counts[0] > MAX_COLUMNS or counts.prod() > MAX_POINTS:
        raise InputError(
            f"the grid would have {' x '.join(f'{count:.6g}' for count in counts)} points, over "
            f"the limit of {MAX_POINTS} ({MAX_COLUMNS} along x): check the units and the positions"
        )
    placement = frame.after(Affine(np.diag(steps), low + steps / 2))
    return Lattice(placement, tuple(map(int, counts)), survey.circumference is not None)


def extent(sensor: Sensor, half_widths: Array) -> Array | None:
    """The area scanned, or else the box that the sensor's kernels fill."""
    if sensor.area is not None or not len(sensor.weight):
        return sensor.area
    return np.asarray(bounds(sensor.position) + np.outer([-1, 1], half_widths))


def _frame(survey: Survey) -> Affine:
    """That of the sensor finest along x, so that the part's coordinates make no difference.

    Among equals it is the one that is longest along x, where shifts need room.
    A ring has its own axes, and the origin goes with that sensor's hits.
    """
    finest = min(survey.sensors, key=_precedence)
    if survey.circumference is None:
        return finest.placement
    origin = np.zeros(survey.axes)
    origin[0] = circular_mean(finest.placement(finest.position)[:, 0], survey.circumference)
    return Affine(np.eye(survey.axes), origin)


def _precedence(sensor: Sensor) -> tuple[float, float, str]:
    if not len(sensor.weight):
        return np.inf, 0, sensor.name
    return sensor.pitch[0], -np.ptp(sensor.position[:, 0]), sensor.name


def _along_axes(lengths: Array, to_own: Affine) -> Array:
    """Lengths along a sensor's axes, as lengths along the lattice's."""
    return np.asarray(1 / np.linalg.norm(to_own.matrix / lengths[:, None], axis=0))
