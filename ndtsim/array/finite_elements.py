"""Scattering by flaws of any shape, from frequency-domain finite elements.

The mesh is a ring, mapped by Joukowski's function so that its inner edge is a circle, an ellipse or
the two faces of a crack. That also crowds elements round a crack's tips. A perfectly matched layer
closes it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import bmat, csr_matrix, diags
from scipy.sparse.linalg import splu

from ndtcore.arrays import Array
from ndtcore.ultrasound.scattering import Scattering, Waves, from_work, plane_waves, sample_angles

_NEGLIGIBLE, _LOADS_AT_ONCE = 1e-7, 16
_LAYER = 0.6  # longitudinal wavelengths
_DAMPING = 4.0  # nepers that a longitudinal wave loses in crossing the layer once


@dataclass(frozen=True)
class Shape:
    """An ellipse along x, with a `width` of 0 for a crack, bent to `heights` at even steps."""

    length: float
    width: float = 0.0
    heights: tuple[float, ...] = (0.0, 0.0)


def rough_crack(
    rng: np.random.Generator, length: float, roughness: float, correlation: float
) -> Shape:
    """Gaussian heights of r.m.s. `roughness`, correlated as exp(-(lag / correlation)^2)."""
    x = np.linspace(0, length, 64)
    sources = np.arange(-2 * correlation, length + 2 * correlation, correlation / 4)
    heights = np.exp(-2 * (np.subtract.outer(x, sources) / correlation) ** 2) @ rng.standard_normal(
        len(sources)
    )
    heights -= np.polyval(np.polyfit(x, heights, 1), x)  # tilt and place are given separately
    return Shape(length, 0.0, tuple(heights * roughness / heights.std()))


def finite_element_scattering(
    shape: Shape, waves: Waves, *, per_wavelength: float = 3.0
) -> Scattering:
    """Cubic triangles, `per_wavelength` of them to a shear wavelength."""
    import skfem

    wavelengths = waves.speeds / waves.frequency
    radius = shape.length / 2 + np.abs(shape.heights).max()
    inner, layer = radius + wavelengths[1] / 2, _LAYER * wavelengths[0]
    mesh, on_flaw = _mesh(shape, inner + layer, wavelengths[1] / per_wavelength)
    element = skfem.ElementTriP3()
    volume = skfem.Basis(mesh, element)
    faces = skfem.FacetBasis(
        mesh, element, facets=np.flatnonzero(on_flaw[mesh.facets].all(axis=0)), intorder=8
    )
    load, unscattered = _loads(faces, waves, sample_angles(waves.order_for(radius)))
    system = _dynamic_stiffness(volume, waves, inner, layer)
    solver = splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0.01, options={"SymmetricMode": True})
    work = _mutual_work(solver, load) + unscattered
    return from_work(work.reshape(2, len(work) // 2, 2, -1), waves)


def _mutual_work(solver: Any, load: Any) -> Array:
    """Of each load on the motion that each other causes.

    Loads touch the faces alone, where many waves look alike, so a small basis spans them all.
    """
    nodes = np.unique(load.nonzero()[0])
    basis, sizes, mixing = np.linalg.svd(load[nodes].toarray(), full_matrices=False)
    kept = sizes > _NEGLIGIBLE * sizes[0]
    basis, mixing, motions = basis[:, kept], sizes[kept, None] * mixing[kept], []
    for first in range(0, basis.shape[1], _LOADS_AT_ONCE):
        some = basis[:, first : first + _LOADS_AT_ONCE]
        forces = np.zeros((load.shape[0], some.shape[1]), complex, "F")
        forces[nodes] = some
        motions.append(solver.solve(forces)[nodes])
    return np.asarray((np.hstack(motions) @ mixing).T @ (basis @ mixing))


def _mesh(shape: Shape, outer: float, size: float) -> tuple[Any, Array]:
    import skfem

    big, small = (shape.length + shape.width) / 4, (shape.length - shape.width) / 4
    last = (outer + np.sqrt(outer**2 + 4 * big * small)) / (2 * big)
    radii, sectors = [1.0], 4 * int(max(np.pi * (outer + big) / 4 / size, 12))
    while radii[-1] < last:
        radii.append(
            radii[-1] + min(size / (big + small / radii[-1] ** 2), 3 * np.pi * radii[-1] / sectors)
        )
    ring = np.outer(radii, np.exp(2j * np.pi * np.arange(sectors) / sectors))
    nodes = (big * ring + small / ring).ravel()
    bend = np.interp(
        nodes.real, np.linspace(-0.5, 0.5, len(shape.heights)) * shape.length, shape.heights
    )
    bend *= np.clip(1 - np.abs(nodes) / outer, 0, 1) / (
        1 - np.minimum(np.abs(nodes.real), shape.length / 2) / outer
    )
    number = np.arange(ring.size).reshape(ring.shape)
    a, b, c, d = number[:-1], number[1:], np.roll(number, -1, 1)[1:], np.roll(number, -1, 1)[:-1]
    # Diagonals point at the nearer tip, where the other way would leave a flat triangle.
    flipped = np.arange(sectors) * 4 // sectors % 2 == 1
    triangles = (
        np.where(flipped, [[a, b, d], [b, c, d]], [[a, b, c], [a, c, d]])
        .swapaxes(0, 1)
        .reshape(3, -1)
    )
    mesh = skfem.MeshTri(np.array([nodes.real, nodes.imag + bend]), triangles)
    return mesh, np.arange(ring.size) < sectors


def _dynamic_stiffness(basis: Any, waves: Waves, inner: float, layer: float) -> Any:
    """Over the shear modulus, with all x displacements before all z displacements."""
    points = np.asarray(basis.global_coordinates()).reshape(2, -1)
    radius = np.hypot(*points)
    depth = np.maximum(radius - inner, 0) / layer
    strength = 1j * _DAMPING / waves.wavenumbers[0]
    along, across = 1 + 3 * strength * depth**2 / layer, 1 + strength * depth**3 / radius
    radial = points[:, None] * points[None, :] / radius**2
    inverse = radial / along + (np.eye(2)[..., None] - radial) / across
    weight = diags(basis.dx.ravel() * along * across)
    value, *plain = (_at_points(basis, part) for part in (None, 0, 1))
    x, z = (
        diags(inverse[axis, 0]) @ plain[0] + diags(inverse[axis, 1]) @ plain[1] for axis in (0, 1)
    )
    xx, zz, xz, mass = (
        first.T @ weight @ second for first, second in ((x, x), (z, z), (x, z), (value, value))
    )
    stiff, inertia = (waves.longitudinal / waves.shear) ** 2, waves.wavenumbers[1] ** 2 * mass
    mixed = (stiff - 2) * xz + xz.T
    return bmat([[stiff * xx + zz - inertia, mixed], [mixed.T, stiff * zz + xx - inertia]], "csc")


def _at_points(basis: Any, derivative: int | None) -> Any:
    """The matrix from nodal values to values, or one derivative, at the quadrature points."""
    values = np.array([f if derivative is None else f.grad[derivative] for (f,) in basis.basis])
    rows = np.broadcast_to(np.arange(values[0].size).reshape(values[0].shape), values.shape)
    columns = np.broadcast_to(basis.element_dofs[..., None], values.shape)
    return csr_matrix((values.ravel(), (rows.ravel(), columns.ravel())), (values[0].size, basis.N))


def _loads(faces: Any, waves: Waves, angles: Array) -> tuple[Any, Array]:
    """Each plane wave's nodal forces on the faces, and the work of each on each unscattered one."""
    points, normals = (
        np.asarray(faces.global_coordinates()).reshape(2, -1),
        -np.asarray(faces.normals).reshape(2, -1),
    )
    vector, polarisation, stress = (
        part.reshape(-1, *part.shape[2:]) for part in plane_waves(waves, angles)
    )
    phase = np.exp(1j * vector @ points)
    forces = stress @ normals * (phase * faces.dx.ravel())[:, None]
    motion = polarisation[..., None] * phase[:, None]
    to_nodes = _at_points(faces, None).T
    load = bmat([[to_nodes @ csr_matrix(forces[:, axis].T)] for axis in (0, 1)], "csr")
    return load, motion.reshape(len(motion), -1) @ forces.reshape(len(forces), -1).T
