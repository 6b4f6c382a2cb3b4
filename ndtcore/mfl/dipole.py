"""The dipole model: a uniformly magnetised wall, whose charge lies on the faces of the defect.

The wall is magnetised along x, the direction of the scan, and a defect is long across it. Fields
are H over the magnetisation, without the applied field: (tangential, normal), the normal one
pointing away from the wall.
"""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError


@dataclass(frozen=True)
class Outline:
    """The corners of a defect's floor, in metres. Two corners with one x make a vertical face."""

    x: Array
    depth: Array

    def __post_init__(self) -> None:
        if len(self.x) != len(self.depth) or not np.isfinite([self.x, self.depth]).all():
            raise InputError("an outline needs a finite depth for each finite x")
        if len(self.x) < 3 or self.depth[0] or self.depth[-1] or self.depth.min() < 0:
            raise InputError("an outline must start and end at the surface, and stay under it")
        if np.diff(self.x).min() < 0:
            raise InputError("an outline must run from left to right")

    @property
    def width(self) -> float:
        return float(self.x[-1] - self.x[0])

    def mean_depths(self, x: Array, spacing: float) -> Array:
        """The profile: the mean depth over the length of wall that each sample stands for."""
        return np.asarray((self._area(x + spacing / 2) - self._area(x - spacing / 2)) / spacing)

    def _area(self, x: Array) -> Array:
        """The metal lost to the left of each x."""
        run, rise = np.diff(self.x), np.diff(self.depth)
        covered = np.clip(x[:, None] - self.x[:-1], 0, run)
        slope = rise / np.where(run > 0, run, 1)
        return np.asarray((covered * (self.depth[:-1] + slope * covered / 2)).sum(axis=1))


def leakage_field(outline: Outline, x: Array, lift_off: float) -> Array:
    """The field, (2, x), of straight charged faces, each of which gives a complex logarithm."""
    if not lift_off > 0:
        raise InputError("the lift-off must be above 0")
    corners = outline.x - 1j * outline.depth
    charged = np.flatnonzero(np.diff(outline.depth))
    start, end, sensor = corners[charged], corners[charged + 1], x[:, None] + 1j * lift_off
    charge = (start - end).imag / (end - start)
    ratio = (sensor - start) / (sensor - end)
    logarithm = np.log(np.abs(ratio)) + 1j * np.angle(ratio)  # np.log is slow near a modulus of 1
    conjugate = logarithm @ charge / (2 * np.pi)
    return np.array([conjugate.real, -conjugate.imag])


def staircase(depths: Array, spacing: float) -> Outline:
    """A flat step for each sample, the first of which is at x = 0."""
    edges = spacing * (np.arange(len(depths) + 1) - 0.5)
    return Outline(np.repeat(edges, 2), np.r_[0, np.repeat(depths, 2), 0])
