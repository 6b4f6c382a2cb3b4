"""Far-field scattering matrices of two-dimensional flaws, as Fourier series in both angles.

A plane wave of displacement u0 comes from the direction `incident`, and the wave that leaves
towards `scattered` is u0 S sqrt(wavelength / r) exp(ikr), with the wavelength of its own mode.
Angles turn from +x towards +z and point away from the flaw. Mode 0 is L, polarised along its
travel; mode 1 is T, polarised a right angle further on. Time goes as exp(-iwt).
"""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError

MAX_ORDER = 200


@dataclass(frozen=True)
class Waves:
    """A solid at one frequency."""

    longitudinal: float
    shear: float
    frequency: float

    @property
    def speeds(self) -> Array:
        return np.array([self.longitudinal, self.shear])

    @property
    def wavenumbers(self) -> Array:
        return 2 * np.pi * self.frequency / self.speeds

    def order_for(self, radius: float) -> int:
        """The highest harmonic that a flaw within this radius scatters into, to about 1e-5."""
        size = self.wavenumbers[1] * radius
        order = int(size + 3.5 * size ** (1 / 3) + 3)
        if order > MAX_ORDER:
            raise InputError(
                f"a flaw {2e3 * radius:g} mm across is too large for the far-field model"
            )
        return order


@dataclass(frozen=True)
class Scattering:
    """`harmonics[a, b, m, n]` multiplies exp(i m incident + i n scattered), from mode a to mode b.

    m and n run from -order to order.
    """

    harmonics: Array

    @property
    def order(self) -> int:
        return int(self.harmonics.shape[-1]) // 2

    def at(self, incident: Array, scattered: Array) -> Array:
        """S for each pair of angles; (2, 2, ...)."""
        first, second = (angular_harmonics(angle, self.order) for angle in (incident, scattered))
        return np.asarray(
            np.einsum("abmn,...m,...n->ab...", self.harmonics, first, second, optimize=True)
        )

    def turned(self, angle: float) -> "Scattering":
        phase = angular_harmonics(np.array(-angle), self.order)
        return Scattering(self.harmonics * np.outer(phase, phase))


def angular_harmonics(angles: Array, order: int) -> Array:
    return np.exp(1j * np.multiply.outer(angles, np.arange(-order, order + 1)))


def sample_angles(order: int) -> Array:
    return np.linspace(0, 2 * np.pi, 2 * order + 1, endpoint=False)


def plane_waves(waves: Waves, angles: Array) -> tuple[Array, Array, Array]:
    """Wave vector, polarisation and stress over the shear modulus of unit waves from `angles`.

    The shapes are (2 modes, angles, 2), the same, and (2 modes, angles, 2, 2).
    """
    travel = -np.column_stack([np.cos(angles), np.sin(angles)])
    polarisation = np.stack([travel, travel[:, ::-1] * (-1, 1)])
    vector = waves.wavenumbers[:, None, None] * travel
    gradient = 1j * polarisation[..., :, None] * vector[..., None, :]
    dilatation = np.trace(gradient, axis1=-2, axis2=-1)[..., None, None] * np.eye(2)
    lame = (waves.longitudinal / waves.shear) ** 2 - 2
    return vector, polarisation, lame * dilatation + gradient + gradient.swapaxes(-1, -2)


def from_work(work: Array, waves: Waves) -> Scattering:
    """By reciprocity, from the work that each plane wave's traction does on a flaw's moving faces.

    `work[a, i, b, j]`, over the shear modulus, is that of mode b from `sample_angles[j]` when
    mode a from `sample_angles[i]` moves the faces. Normals point into the solid.
    """
    factor = -np.exp(1j * np.pi / 4) / (4 * np.pi) * (waves.shear / waves.speeds) ** 2
    samples = work.transpose(0, 2, 1, 3) * factor[None, :, None, None]
    return Scattering(np.fft.fftshift(np.fft.fft2(samples, norm="forward"), axes=(-2, -1)))
