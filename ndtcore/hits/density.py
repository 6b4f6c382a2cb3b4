"""Each sensor's density of hits (eq. 2), with NaN where it did not scan.

Each hit adds its kernel to the few points that it reaches. That is exact, and the work goes with
the number of hits rather than with hits times points.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.hits.geometry import Affine, nearest_turn, onto_unit_box
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.lattice import Lattice, Slab
from ndtcore.hits.survey import Sensor, Survey

_PAGE = 512  # numbers


@dataclass(frozen=True)
class Cloud:
    """A sensor's hits in the lattice's indices, sorted along the last axis.

    A hit whose kernel crosses the seam is there twice. `hit` is its number in the sensor.
    `metric` takes an offset in indices to one in half-widths along the sensor's own axes, and
    `reach` is the kernel's in indices. `areas` and `gaps` are maps onto the unit box, (n, 3, 4).
    """

    lattice: Lattice
    centre: Array
    height: Array
    hit: Array
    metric: Array
    reach: Array
    areas: Array
    gaps: Array

    @cached_property
    def _entries(self) -> tuple[float, ...]:
        """Of the metric, as in three dimensions."""
        return tuple(_packed([Affine(self.metric, 0 * self.reach)])[0, :, :3].ravel().tolist())

    def add_to(self, image: Array, slab: Slab) -> None:
        """`image` is the slab's (rows, columns), and starts at zero."""
        row, plane = slab.rows.start, slab.plane
        span = (row, slab.rows.stop - 1) if len(self.reach) == 2 else (plane, plane)
        reach = self.reach[-1]
        near = slice(*np.searchsorted(self.centre[:, -1], (span[0] - reach, span[1] + reach)))
        _scatter(image, row, plane, self.centre[near], self.height[near], self._entries, self.reach)
        _blank(image, row, plane, self.areas, self.gaps, self.lattice.periodic)


def cloud_of(sensor: Sensor, survey: Survey, kernel: Kernel, lattice: Lattice) -> Cloud:
    to_own = sensor.placement.inverse.after(lattice.placement)
    metric = to_own.matrix / kernel.half_widths(sensor, survey.uncertainty)[:, None]
    reach = np.abs(np.linalg.inv(metric)).sum(axis=1)
    areas = [] if sensor.area is None else [onto_unit_box(sensor.area).after(to_own)]
    gaps = [onto_unit_box(box).after(to_own) for box in sensor.gaps]
    gaps += [onto_unit_box(box).after(lattice.placement) for box in survey.excluded]
    period = lattice.counts[0] if lattice.periodic else None
    centre, hit = to_own.inverse(sensor.position), np.arange(len(sensor.weight))
    for gap in gaps:
        outside = ~_inside(gap, centre, period)
        centre, hit = centre.compress(outside, axis=0), hit[outside]
    if period:
        centre, hit = _across_seam(centre, hit, reach[0], period)
    order = np.argsort(centre[:, -1])
    centre, hit = centre.take(order, axis=0), hit[order]
    weight = sensor.weight[hit].astype(float) if kernel.weighted else np.ones(len(hit))
    height = kernel.normalisation(sensor, survey.uncertainty) * weight
    return Cloud(lattice, centre, height, hit, metric, reach, _packed(areas), _packed(gaps))


def hit_density(sensor: Sensor, survey: Survey, kernel: Kernel, lattice: Lattice) -> Array:
    """The whole of one sensor's density, ([planes,] rows, columns)."""
    cloud, volume = cloud_of(sensor, survey, kernel, lattice), np.zeros(lattice.counts[::-1])
    planes = volume.reshape(-1, *volume.shape[-2:])
    # Mapping fresh memory takes most of the time, and threads only slow that down.
    for slab in lattice.slabs():
        image = planes[slab.plane, slab.rows.start : slab.rows.stop]
        image.reshape(-1)[::_PAGE] = 0  # a fresh page that is read first is mapped twice
        cloud.add_to(image, slab)
    return volume


def slab_densities(clouds: Sequence[Cloud], slab: Slab) -> Array:
    """(sensors, rows, columns)."""
    images = np.zeros((len(clouds), len(slab.rows), clouds[0].lattice.counts[0]))
    for cloud, image in zip(clouds, images, strict=True):
        cloud.add_to(image, slab)
    return images


def _inside(box: Affine, points: Array, period: float | None) -> Mask:
    offsets = nearest_turn(points - box.inverse.offset, period)
    return np.asarray((np.abs(box.matrix @ offsets.T) <= 1).all(axis=0))


def _across_seam(centre: Array, hit: Array, reach: float, period: int) -> tuple[Array, Array]:
    if 2 * reach >= period:
        raise InputError("a kernel would reach round the ring: check the circumference")
    x = centre[:, 0]
    x -= period * np.floor(x / period)
    near = np.flatnonzero((x < reach) | (x > period - reach))
    copies = centre[near]
    copies[:, 0] += np.where(copies[:, 0] < reach, period, -period)
    return np.concatenate([centre, copies]), np.concatenate([hit, hit[near]])


def _packed(maps: list[Affine]) -> Array:
    packed = np.zeros((len(maps), 3, 4))
    for rows, each in zip(packed, maps, strict=True):
        axes = len(each.offset)
        rows[:axes, :axes], rows[:axes, 3] = each.matrix, each.offset
    return packed


@njit(cache=True, nogil=True, fastmath=True)
def _scatter(
    image: Array,
    top: int,
    plane: int,
    centre: Array,
    height: Array,
    metric: tuple[float, ...],
    reach: Array,
) -> None:
    """Eqs. 2 and 6. Indices are unsigned, which spares a test for each."""
    xx, xy, xz, yx, yy, yz, zx, zy, zz = metric
    aligned = xy == 0 and yx == 0 and zx == 0  # then one profile along x serves every row
    rows, columns = image.shape
    profile = np.empty(columns)
    for hit in range(len(height)):
        x, y, weight = centre[hit, 0], centre[hit, 1], height[hit]
        dz = plane - centre[hit, 2] if len(reach) == 3 else 0.0
        left = max(math.ceil(x - reach[0]), 0)
        width = min(math.floor(x + reach[0]) + 1, columns) - left
        if aligned:
            for k in range(width):
                profile[k] = weight * _parabola(xx * (left + k - x) + xz * dz)
        first, last = math.ceil(y - reach[1]) - top, math.floor(y + reach[1]) - top
        for row in range(max(first, 0), min(last + 1, rows)):
            dy = top + row - y
            u, v, w = xy * dy + xz * dz, yy * dy + yz * dz, zy * dy + zz * dz
            if aligned:
                scale = _parabola(v) * _parabola(w)
                for k in range(width):
                    image[np.uint64(row), np.uint64(left + k)] += scale * profile[k]
            else:
                for k in range(width):
                    dx = left + k - x
                    term = _parabola(u + xx * dx) * _parabola(v + yx * dx) * _parabola(w + zx * dx)
                    image[np.uint64(row), np.uint64(left + k)] += weight * term


@njit(cache=True, nogil=True, fastmath=True)
def _parabola(scaled: float) -> float:
    return max(1 - scaled * scaled, 0.0)


@njit(cache=True, nogil=True)
def _blank(image: Array, top: int, plane: int, areas: Array, gaps: Array, periodic: bool) -> None:
    """NaN outside the area and inside the gaps."""
    columns = image.shape[1]
    for row in range(len(image)):
        for area in areas:
            start, stop = _span(area, top + row, plane)
            _fill(image[row], stop, start + columns if periodic else columns, periodic)
            _fill(image[row], 0, 0 if periodic else start, periodic)
        for gap in gaps:
            start, stop = _span(gap, top + row, plane)
            _fill(image[row], start, stop, periodic)


@njit(cache=True, nogil=True)
def _span(box: Array, row: int, plane: int) -> tuple[int, int]:
    """The columns, not wrapped, at which a row lies in a box."""
    low, high = -1e15, 1e15
    for axis in range(3):
        slope, start = box[axis, 0], box[axis, 1] * row + box[axis, 2] * plane + box[axis, 3]
        if slope != 0:
            low = max(low, -start / slope - 1 / abs(slope))
            high = min(high, -start / slope + 1 / abs(slope))
        elif abs(start) > 1:
            return 0, 0
    return (math.ceil(low - 1e-6), math.floor(high + 1e-6) + 1) if low <= high else (0, 0)


@njit(cache=True, nogil=True)
def _fill(line: Array, start: int, stop: int, periodic: bool) -> None:
    columns = len(line)
    if periodic:
        start, stop = start % columns, start % columns + min(stop - start, columns)
        for column in range(stop - columns):
            line[column] = np.nan
    for column in range(max(start, 0), min(stop, columns)):
        line[column] = np.nan
