"""Scattering by a straight, open crack: the full elastodynamic solution, by Galerkin's method.

The jump in displacement is a series of sqrt(1 - x^2) U_n(x), which has the right form at the tips.
Its Fourier transforms are Bessel functions, and in wavenumber the traction that a jump causes is
a product. Sliding and opening do not couple. Lengths are in half-lengths of the crack.
"""

import numpy as np
from scipy import special

from ndtcore.arrays import Array
from ndtcore.ultrasound.scattering import Scattering, Waves, from_work, plane_waves, sample_angles


def crack_scattering(length: float, tilt: float, waves: Waves) -> Scattering:
    """`tilt` is from the vertical, and positive if the upper tip leans towards +x."""
    half = length / 2
    order = waves.order_for(half)
    n = np.arange(1, order + 4)
    vector, _, stress = plane_waves(waves, sample_angles(order))
    # The integral of each basis function against each wave's exp(ikx), less a factor i^(n - 1).
    shapes = _transforms(n, half * vector[..., 0].ravel())
    work = np.zeros((shapes.shape[1],) * 2, complex)
    for axis, stiffness in enumerate(_stiffness(n, *(half * waves.wavenumbers))):
        load = 1j ** (n[:, None] - 1) * shapes * half * stress[..., axis, 1].ravel()
        work -= load.T @ np.linalg.solve(stiffness, load)
    along_x = from_work(work.reshape(2, -1, 2, 2 * order + 1), waves)
    return along_x.turned(tilt - np.pi / 2)


def _transforms(n: Array, wavenumbers: Array) -> Array:
    safe = np.where(np.abs(wavenumbers) < 1e-12, 1e-12, wavenumbers)
    return np.asarray(np.pi * n[:, None] * special.jv(n[:, None], safe) / safe)


def _stiffness(n: Array, fast: float, slow: float) -> list[Array]:
    """The traction of each basis function, weighted by each other: for sliding, then opening."""
    xi, weights = _quadrature(fast, slow)
    decay_fast, decay_slow = (-1j * np.sqrt(k**2 - xi**2 + 0j) for k in (fast, slow))
    product = decay_fast * decay_slow
    # Rayleigh's function, arranged so that nothing cancels when the crack is small.
    excess = np.where(
        xi > slow,
        (xi**2 * (fast**2 + slow**2) - (fast * slow) ** 2) / (xi**2 + product),
        xi**2 - product,
    )
    rayleigh = slow**4 + 4 * xi**2 * (excess - slow**2)
    static = -(1 - (fast / slow) ** 2)  # the slope at large wavenumbers, which integrates exactly
    shapes, signs = _transforms(n, xi), np.real(1j ** np.subtract.outer(n, n))
    return [
        signs
        * ((shapes * weights * (rayleigh / (2 * slow**2 * decay) - static * xi)) @ shapes.T)
        / np.pi
        + np.diag(static * np.pi * n / 2)
        for decay in (decay_slow, decay_fast)
    ]


def _quadrature(fast: float, slow: float) -> tuple[Array, Array]:
    """Gauss points in pieces, crowded towards each piece's ends, where the branch points are."""
    doublings = int(np.ceil(np.log2(max(8, 30 / slow))))
    ends = np.concatenate([[0, fast], slow * 2.0 ** np.arange(doublings + 1)])
    points, weights = [], []
    for start, width in zip(ends, np.diff(ends), strict=False):
        nodes, shares = special.roots_legendre(int(16 + 1.2 * width))
        angle = np.pi * (nodes + 1) / 2
        points.append(start + width * (1 - np.cos(angle)) / 2)
        weights.append(shares * width * np.pi / 4 * np.sin(angle))
    return np.concatenate(points), np.concatenate(weights)
