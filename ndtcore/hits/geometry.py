"""Maps between coordinate systems, and boxes. Points are (points, axes), in the order x, y, z."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ndtcore.arrays import Array


@dataclass(frozen=True)
class Affine:
    matrix: Array
    offset: Array

    @classmethod
    def identity(cls, axes: int) -> "Affine":
        return cls(np.eye(axes), np.zeros(axes))

    def __call__(self, points: Array) -> Array:
        return np.asarray(points @ self.matrix.T + self.offset)

    def after(self, first: "Affine") -> "Affine":
        return Affine(self.matrix @ first.matrix, self(first.offset))

    @cached_property
    def inverse(self) -> "Affine":
        matrix = np.linalg.inv(self.matrix)
        return Affine(matrix, -matrix @ self.offset)


def corners(box: Array) -> Array:
    """A box is (2, axes): its lowest corner and its highest."""
    return np.array(list(product(*box.T)))


def bounds(points: Array) -> Array:
    return np.array([[axis.min() for axis in points.T], [axis.max() for axis in points.T]])


def onto_unit_box(box: Array) -> Affine:
    """The map that takes the box to the range from -1 to 1 along each axis."""
    half = (box[1] - box[0]) / 2
    return Affine(np.diag(1 / half), -box.mean(axis=0) / half)


def nearest_turn(offset: Array, period: float | None) -> Array:
    """Offsets (..., axes), taken the short way round if x has a period."""
    if period is None:
        return offset
    wrapped = np.array(offset, float)
    wrapped[..., 0] -= period * np.round(wrapped[..., 0] / period)
    return wrapped


def circular_mean(x: Array, period: float) -> float:
    """A place on a ring that moves with the points, and so does not depend on the seam."""
    turn = 2 * np.pi / period * x
    return float(np.arctan2(np.sin(turn).sum(), np.cos(turn).sum()) * period / (2 * np.pi))
