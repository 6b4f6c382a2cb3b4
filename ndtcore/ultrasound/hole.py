"""Scattering by an empty circular hole: the exact series in cylindrical waves."""

from collections.abc import Callable

import numpy as np
from scipy import special

from ndtcore.arrays import Array
from ndtcore.ultrasound.scattering import Scattering, Waves


def hole_scattering(diameter: float, waves: Waves) -> Scattering:
    order, sizes = waves.order_for(diameter / 2), waves.wavenumbers * diameter / 2
    n = np.arange(-order, order + 1)
    outgoing, standing = _tractions(special.hankel1, n, sizes), _tractions(special.jv, n, sizes)
    transition = -np.linalg.solve(outgoing, standing)  # (n, scattered mode, incident mode)
    ratio = sizes[None, :] / sizes[:, None]
    terms = transition.T * ratio[..., None] * (-1.0) ** n * np.exp(-1j * np.pi / 4) / np.pi
    harmonics = np.zeros((2, 2, len(n), len(n)), complex)
    harmonics[:, :, order - n, order + n] = terms
    return Scattering(harmonics)


def _tractions(bessel: Callable[[Array, Array], Array], n: Array, sizes: Array) -> Array:
    """Radial and shear stress on the hole, of each mode's potential; (n, stress, mode)."""
    order = n[:, None]
    value = bessel(order, sizes)
    slope = sizes * bessel(order - 1, sizes) - order * value  # x Z'(x)
    even = (2 * order**2 - sizes[1] ** 2) * value - 2 * slope
    odd = 2j * order * (slope - value)
    return np.array([[even[:, 0], -odd[:, 1]], [odd[:, 0], even[:, 1]]]).transpose(2, 0, 1)
