"""Free vibration of a thick elastic ring, by the Ritz method in three dimensions.

A mode of harmonic n moves as (U cos na, V sin na, W cos na) in (r, angle a, z), where U, V and W
are Legendre series over the cross-section. For n > 0 it has a partner, turned by a quarter wave.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import count

import numpy as np
from numpy.polynomial import legendre
from scipy import linalg

from ndtcore.arrays import Array

_TERMS = 8, 6  # along the radius, and through the thickness
_NODES = 12, 7
_RIGID = 100.0  # Hz; anything lower is a motion of the whole body


@dataclass(frozen=True)
class Ring:
    """The paper's wheel, with its teeth smeared into the rim. The bore makes it weigh 140 g."""

    bore: float = 24.5e-3
    rim: float = 37.5e-3
    thickness: float = 8e-3
    density: float = 6900.0
    youngs_modulus: float = 130e9
    poisson: float = 0.27


@dataclass(frozen=True)
class Modes:
    """By rising frequency, a pair counted once. `series` is (modes, terms), for unit modal mass.

    `by_thickness` and `by_bore` are the slopes of ln(frequency) against the ln of each.
    """

    ring: Ring
    frequency: Array
    harmonic: Array
    series: Array
    by_thickness: Array
    by_bore: Array

    def displacement(self, across: Array, through: Array) -> Array:
        """(U, V, W), shape (3, points, modes). Both coordinates run from -1 to 1."""
        values = _basis(self.ring, across, through)[0]
        return np.asarray(values @ self.series.T.reshape(3, values.shape[1], -1))

    def energy(self, across: Array, through: Array) -> Array:
        """Strain energy density over the mode's whole energy, (2, points, modes), in 1 / m^3.

        Row 0 is for the partner with an antinode at the point, and row 1 for the other.
        """
        steady, turning = (part @ self.series.T for part in _strains(self.ring, across, through))
        strain = steady + self.harmonic * turning
        work = strain * np.tensordot(_stiffness(self.ring), strain, 1)
        antinode, node = work[:4].sum(axis=0), work[4:].sum(axis=0)
        partners = np.where(self.harmonic > 0, [antinode, node], antinode + node)
        return np.asarray(partners / (2 * np.pi * self.frequency) ** 2)


@cache
def ring_modes(ring: Ring = Ring(), highest: float = 200e3) -> Modes:
    step = 1e-5
    thicker = replace(ring, thickness=ring.thickness * (1 + step))
    wider = replace(ring, bore=ring.bore * (1 + step))
    found = []
    for harmonic in count():
        squares, series = linalg.eigh(*_matrices(ring, harmonic))
        frequency = np.sqrt(np.abs(squares)) / (2 * np.pi)
        kept = (frequency > _RIGID) & (frequency < highest)
        if harmonic > 2 and not kept.any():
            break
        squares, series = squares[kept], series[:, kept]
        slopes = [
            np.log(_rayleigh_quotient(other, harmonic, series) / squares) / (2 * step)
            for other in (thicker, wider)
        ]
        found.append((frequency[kept], np.full(kept.sum(), harmonic), series.T, *slopes))
    columns = [np.concatenate(column) for column in zip(*found, strict=True)]
    order = np.argsort(columns[0])
    return Modes(ring, *(column[order] for column in columns))


def _rayleigh_quotient(ring: Ring, harmonic: int, series: Array) -> Array:
    stiffness, mass = ((series * (m @ series)).sum(axis=0) for m in _matrices(ring, harmonic))
    return np.asarray(stiffness / mass)


def _matrices(ring: Ring, harmonic: int) -> tuple[Array, Array]:
    constant, linear, square, mass = _integrals(ring)
    around = np.pi if harmonic else 2 * np.pi
    return around * (constant + harmonic * linear + harmonic**2 * square), around * mass


@cache
def _integrals(ring: Ring) -> tuple[Array, Array, Array, Array]:
    """Over the cross-section: the stiffness by powers of the harmonic, and the mass."""
    (x, x_weights), (y, y_weights) = map(legendre.leggauss, _NODES)
    across, through = (grid.ravel() for grid in np.meshgrid(x, y, indexing="ij"))
    area = np.outer(x_weights, y_weights).ravel() * (ring.rim - ring.bore) * ring.thickness / 4
    weights = (area * _radius(ring, across))[:, None]

    def work(first: Array, second: Array) -> Array:
        stress = np.tensordot(_stiffness(ring), second, 1)
        return np.tensordot(first * weights, stress, ([0, 1], [0, 1]))

    steady, turning = _strains(ring, across, through)
    values, mixed = _basis(ring, across, through)[0], work(steady, turning)
    mass = np.kron(np.eye(3), ring.density * values.T @ (weights * values))
    return work(steady, steady), mixed + mixed.T, work(turning, turning), mass


def _radius(ring: Ring, across: Array) -> Array:
    return np.asarray(ring.bore + (ring.rim - ring.bore) * (across + 1) / 2)


def _basis(ring: Ring, across: Array, through: Array) -> tuple[Array, Array, Array]:
    """Each term's value, and its slopes along r and z; (points, terms)."""

    def polynomials(x: Array, terms: int, length: float) -> tuple[Array, Array]:
        slopes = legendre.legval(x, legendre.legder(np.eye(terms))).T * 2 / length
        return legendre.legvander(x, terms - 1), slopes

    def product(radial: Array, axial: Array) -> Array:
        return np.asarray(radial[:, :, None] * axial[:, None, :]).reshape(len(radial), -1)

    p, dp = polynomials(across, _TERMS[0], ring.rim - ring.bore)
    q, dq = polynomials(through, _TERMS[1], ring.thickness)
    return product(p, q), product(dp, q), product(p, dq)


def _strains(ring: Ring, across: Array, through: Array) -> tuple[Array, Array]:
    """Strain is the first plus n times the second; each is (6, points, terms of U, V and W).

    The rows are rr, aa, zz and rz, which go as cos na, and ra and az, which go as sin na.
    """
    value, d_r, d_z = _basis(ring, across, through)
    hoop, o = value / _radius(ring, across)[:, None], np.zeros_like(value)
    steady = [
        [d_r, o, o],
        [hoop, o, o],
        [o, o, d_z],
        [d_z, o, d_r],
        [o, d_r - hoop, o],
        [o, d_z, o],
    ]
    turning = [[o, o, o], [o, hoop, o], [o, o, o], [o, o, o], [-hoop, o, o], [o, o, -hoop]]
    return np.array(list(map(np.hstack, steady))), np.array(list(map(np.hstack, turning)))


def _stiffness(ring: Ring) -> Array:
    shear = ring.youngs_modulus / (2 * (1 + ring.poisson))
    matrix = np.diag(shear * np.array([2.0, 2, 2, 1, 1, 1]))
    matrix[:3, :3] += 2 * shear * ring.poisson / (1 - 2 * ring.poisson)
    return matrix
