"""Wheels as they leave the furnace: no two alike, and some cracked."""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtsim.cogwheel.ring import Modes

QUALITY = 1500.0


@dataclass(frozen=True)
class Scatter:
    """Standard deviations between wheels, as fractions."""

    scale: float = 7e-3
    thickness: float = 2e-3
    bore: float = 5e-4
    mode: float = 3e-4
    split: float = 2e-4
    quality: float = 0.1

    def covariance(self, modes: Modes) -> Array:
        """Of the logarithms of the modes' frequencies."""
        causes = self.causes(modes)
        return np.asarray(causes.T @ causes + self.mode**2 * np.eye(len(modes.frequency)))

    def causes(self, modes: Modes) -> Array:
        """What one standard deviation of each shared cause does to ln(frequency); (3, modes)."""
        common = np.full(len(modes.frequency), self.scale)
        return np.array([common, self.thickness * modes.by_thickness, self.bore * modes.by_bore])


@dataclass(frozen=True)
class Crack:
    """`severity` is the largest fractional drop of any frequency.

    Each mode's loss 1 / Q grows by `damping` times its own drop. `across` runs from -1 at the
    bore to 1 at the rim, and `through` from face to face.
    """

    severity: float
    damping: float
    angle: float
    across: float
    through: float


@dataclass(frozen=True)
class Wheel:
    """Arrays are (2, modes), for the two partners. `phase` is harmonic times antinode's angle."""

    modes: Modes
    frequency: Array
    loss: Array
    phase: Array


def draw_crack(rng: np.random.Generator, severity: float, damping: float) -> Crack:
    """Anywhere in the wheel."""
    return Crack(severity, damping, rng.uniform(0, 2 * np.pi), *rng.uniform(-1, 1, 2))


def drops(modes: Modes, severity: float, across: Array, through: Array) -> Array:
    """Each partner falls in proportion to its strain energy at the crack; (2, cracks, modes)."""
    energy = modes.energy(across, through)
    return np.asarray(severity * energy / energy.max(axis=(0, 2), keepdims=True))


def draw_wheel(
    rng: np.random.Generator, modes: Modes, scatter: Scatter, crack: Crack | None = None
) -> Wheel:
    """A split is a complex number: its size, and twice the phase of the upper partner.

    In that form the wheel's own split and a crack's add, as first-order perturbations do.
    """
    count, sides = len(modes.frequency), np.array([[1], [-1]])
    shift = rng.standard_normal(3) @ scatter.causes(modes) + rng.normal(0, scatter.mode, count)
    split = rng.normal(0, scatter.split, (count, 2)) @ [1, 1j] * (modes.harmonic > 0)
    loss = np.full((2, count), np.exp(rng.normal(0, scatter.quality)) / QUALITY)
    if crack:
        place = np.array([[crack.across], [crack.through]])
        antinode, node = drops(modes, crack.severity, *place)[:, 0]
        shift -= (antinode + node) / 2
        split += (node - antinode) * np.exp(2j * modes.harmonic * crack.angle)
    phase = np.angle(split) / 2 + np.array([[0], [np.pi / 2]])
    if crack:
        facing = np.cos(modes.harmonic * crack.angle - phase) ** 2
        loss += crack.damping * (facing * antinode + (1 - facing) * node)
    return Wheel(modes, modes.frequency * np.exp(shift + sides * np.abs(split) / 2), loss, phase)
