"""A mesh of a wall and the air round it, in rows and columns, whose edges follow a defect.

Nodes are numbered down each column, which makes every matrix a narrow band. The surface is y = 0.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.mfl.dipole import Outline

_FAR = 1.0  # metres to the boundary, where the field is the applied one
_GROWTH_NEAR, _GROWTH_FAR = 1.3, 1.5  # of one cell over the last


@dataclass(frozen=True)
class Mesh:
    """x: (columns,); y: (columns, rows), downwards; triangles: (3, elements)."""

    x: Array
    y: Array
    triangles: Array
    in_steel: Mask

    @property
    def points(self) -> Array:
        return np.array([np.repeat(self.x, self.y.shape[1]), self.y.ravel()])


def wall_mesh(outline: Outline, thickness: float, finest: float, refinement: float) -> Mesh:
    """Cells are `finest` at the defect's corners. `refinement` divides the size of every cell."""
    finest /= refinement
    near, far = _GROWTH_NEAR ** (1 / refinement), _GROWTH_FAR ** (1 / refinement)
    levels = _levels(outline, thickness, finest, near)
    inside, outside = _columns(outline, levels, finest, near), _graded(_FAR, finest, near)[1:]
    x = np.r_[inside[0] - outside[::-1], inside, inside[-1] + outside]
    above, below = _graded(_FAR, finest, far)[:0:-1], _graded(_FAR, 6 * finest, far)[1:]
    y = np.tile(np.r_[above, -levels, -thickness - below], (len(x), 1))

    # In each column the nearest node moves onto the floor. The back of the wall stays put.
    floor = np.asarray(np.interp(x, outline.x, outline.depth))
    nearest = np.floor(_place(floor, levels) + 0.5).astype(int).clip(max=len(levels) - 2)
    y[np.arange(len(x)), len(above) + nearest] = -floor

    triangles = _triangles(x, nearest, y.shape[1])
    middle_x, middle_y = x[triangles // y.shape[1]].mean(axis=0), y.ravel()[triangles].mean(axis=0)
    under_floor = -middle_y > np.interp(middle_x, outline.x, outline.depth)
    return Mesh(x, y, triangles, under_floor & (-middle_y < thickness))


def _graded(length: float, first: float, growth: float) -> Array:
    """From 0 to `length`, in steps that grow."""
    count = int(np.ceil(np.log1p(length * (growth - 1) / first) / np.log(growth)))
    ends = growth ** np.arange(count + 1) - 1
    return np.asarray(length * ends / ends[-1])


def _graded_between(start: float, end: float, first: float, growth: float) -> Array:
    """Fine at both ends, without `start` itself."""
    half = _graded((end - start) / 2, first, growth)
    return np.concatenate([start + half[1:], end - half[-2::-1]])


def _levels(outline: Outline, thickness: float, finest: float, growth: float) -> Array:
    """The depths of the rows in the wall. Each end of a vertical face has one."""
    faces = np.flatnonzero(np.diff(outline.x) == 0)
    breaks = np.unique(np.r_[0, outline.depth[np.r_[faces, faces + 1]], outline.depth.max()])
    within = [_graded_between(top, bottom, finest, growth) for top, bottom in pairwise(breaks)]
    ligament = _graded(thickness - breaks[-1], finest, growth)[1:]
    return np.concatenate([[0], *within, breaks[-1] + ligament])


def _place(depth: Array, levels: Array) -> Array:
    """A depth as a fractional row."""
    return np.asarray(np.interp(depth, levels, np.arange(len(levels))))


def _columns(outline: Outline, levels: Array, finest: float, growth: float) -> Array:
    """So close that the floor never falls by more than one row from one to the next."""
    columns = [outline.x[:1]]
    for x, depth in zip(pairwise(outline.x), pairwise(outline.depth), strict=True):
        if x[0] == x[1]:
            continue
        first, last = _place(np.array(depth), levels)
        if abs(last - first) < 1e-6:
            columns.append(_graded_between(*x, finest, growth))
            continue
        count = int(np.ceil(max(abs(last - first), (x[1] - x[0]) / (3 * finest))))
        passed = np.interp(np.linspace(first, last, count + 1), np.arange(len(levels)), levels)
        share = (passed[1:-1] - depth[0]) / (depth[1] - depth[0])
        columns.append(np.r_[x[0] + share * (x[1] - x[0]), x[1]])
    return np.concatenate(columns)


def _triangles(x: Array, floor_row: Array, rows: int) -> Array:
    """Each cell is cut along the floor's slope, or else towards the middle of the defect."""
    fall = np.diff(floor_row)
    falling = np.repeat(np.where(fall, fall > 0, x[:-1] + x[1:] < x[0] + x[-1]), rows - 1)
    top_left = (rows * np.arange(len(x) - 1)[:, None] + np.arange(rows - 1)).ravel()
    low_left, top_right, low_right = top_left + 1, top_left + rows, top_left + rows + 1
    left = [top_left, low_left, np.where(falling, low_right, top_right)]
    right = [np.where(falling, top_left, low_left), top_right, low_right]
    return np.hstack([left, right])
