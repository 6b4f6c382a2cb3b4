"""Nonlinear magnetostatics of a saturating wall in a uniform applied field, by linear triangles.

H = applied - grad(potential), and div(H + M) = 0. The steel follows Froehlich's law,
M = SATURATION * H / (|H| + KNEE). Fields are in A/m.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.linalg import solveh_banded
from skfem import Basis, BilinearForm, ElementTriP1, LinearForm, MeshTri
from skfem.models.poisson import laplace

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.mfl.dipole import Outline
from ndtsim.mfl.mesh import Mesh, wall_mesh
from ndtsim.mfl.steel import KNEE, SATURATION, Wall

_CENTROID = np.full((2, 1), 1 / 3), np.array([0.5])  # exact, as gradients are constant
_TOLERANCE, _MOST_STEPS = 1e-3, 60
_PIECES = 4  # of each column, when the potential is continued upwards


@dataclass(frozen=True)
class Solution:
    """The potential along a line just above the wall, which fixes the field at any lift-off."""

    x: Array
    height: float
    potential: Array

    def leakage_field(self, x: Array, lift_off: float) -> Array:
        """(tangential, normal) without the applied field, by Poisson's integral."""
        if not lift_off > self.height:
            raise InputError(f"the lift-off must be above the first row of cells, {self.height} m")
        places = np.arange(_PIECES * (len(self.x) - 1) + 1) / _PIECES
        knots = np.interp(places, np.arange(len(self.x)), self.x)
        slopes = np.diff(CubicSpline(self.x, self.potential)(knots)) / np.diff(knots)
        kinks = np.diff(slopes, prepend=0, append=0) / np.pi
        along, up = x[:, None] - knots, lift_off - self.height
        return np.array([np.arctan2(up, along) @ kinks, np.log(along**2 + up**2) @ kinks / 2])


def solve(outline: Outline, wall: Wall, *, finest: float, refinement: float = 1.0) -> Solution:
    """`finest` is the smallest cell, which should be a quarter of the lift-off."""
    if not 0 < outline.depth.max() < wall.thickness:
        raise InputError("a defect must have some depth, and less than the wall's thickness")
    mesh = wall_mesh(outline, wall.thickness, finest, refinement)
    potential = _potential(mesh, wall.applied).reshape(mesh.y.shape)
    row = np.flatnonzero(mesh.y[0] > 0)[-1]
    return Solution(mesh.x, float(mesh.y[0, row]), potential[:, row])


@BilinearForm  # type: ignore[untyped-decorator]
def _tangent(u: Any, v: Any, w: Any) -> Any:
    (ux, uy), (vx, vy) = u.grad, v.grad
    xx, xy, yy = np.asarray(w.slope)
    return (xx * ux + xy * uy) * vx + (xy * ux + yy * uy) * vy


@LinearForm  # type: ignore[untyped-decorator]
def _charge(v: Any, w: Any) -> Any:
    return (np.asarray(w.magnetisation) * v.grad).sum(axis=0)


def _potential(mesh: Mesh, applied: float) -> Array:
    """Newton's method with M / SATURATION as a second unknown, which needs no line search.

    This is the primal-dual method of total variation, whose law has the form of Froehlich's.
    """
    triangles = MeshTri(mesh.points, mesh.triangles)
    options = {"quadrature": _CENTROID, "disable_doflocs": True}
    everywhere = Basis(triangles, ElementTriP1(), **options)
    steel = Basis(triangles, ElementTriP1(), elements=np.flatnonzero(mesh.in_steel), **options)
    air, free = laplace.elemental(everywhere), np.pad(np.ones_like(mesh.y[2:, 2:]), 1).ravel()
    air_band, air_matrix = _band(air, free, mesh), air.tocsr()
    air_band[0] += 1 - free
    gradients = np.array([shape[0].grad for shape in steel.basis])

    potential = np.zeros(len(free))
    field = np.zeros_like(gradients[0]) + np.array([applied, 0])[:, None, None]
    share = field / (applied + KNEE)
    for _ in range(_MOST_STEPS):
        size = _length(field)
        direction, soft = field / size, size + KNEE
        (mx, my), (dx, dy) = share, direction
        slope = SATURATION / soft * np.array([1 - mx * dx, -(mx * dy + my * dx) / 2, 1 - my * dy])
        band = air_band + _band(_tangent.elemental(steel, slope=slope), free, mesh)
        charge = _charge.assemble(steel, magnetisation=SATURATION * field / soft)
        residual = free * (charge - air_matrix @ potential)
        step = solveh_banded(band, residual, lower=True, overwrite_ab=True, check_finite=False)
        potential += step
        if np.abs(step).max() < _TOLERANCE * np.abs(potential).max():
            return potential
        change = -(gradients * step[steel.element_dofs][:, None, :, None]).sum(axis=0)
        field += change
        share = (field - share * (direction * change).sum(axis=0)) / soft
        share /= np.maximum(_length(share), 1)
    raise InputError(f"the finite elements did not converge in {_MOST_STEPS} steps")


def _length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(vectors[0] ** 2 + vectors[1] ** 2))


def _band(matrix: Any, free: Array, mesh: Mesh) -> Array:
    """The lower band of the free nodes' entries, laid out as LAPACK takes it."""
    (row, column), width = matrix.indices, mesh.y.shape[1] + 2
    entries = matrix.data * (row >= column) * free[row] * free[column]
    places = column * width + np.abs(row - column)
    return np.bincount(places, entries, len(free) * width).reshape(-1, width).T
