"""A Hall sensor's record of one defect, with the faults of a real scan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.mfl.dipole import Outline, leakage_field
from ndtsim.mfl.shapes import SPACING
from ndtsim.mfl.steel import MU_0, Wall

Physics: TypeAlias = Literal["dipole", "fe"]
Field: TypeAlias = Callable[[Array, float], Array]
"""The leakage field in A/m, (2, x), at places x and a lift-off."""

_MARGIN = 10  # samples of sound wall, at least, at each end of a record


@dataclass(frozen=True)
class Sensor:
    """Lengths are in metres. Each record's lift-off and gain are off by up to these fractions."""

    samples: int = 100
    spacing: float = SPACING
    lift_off: float = 3e-3
    lift_off_error: float = 0.0
    gain_error: float = 0.0


@dataclass(frozen=True)
class Scan:
    """signal: tangential and normal leakage in tesla, (2, samples); depth: (samples,)."""

    signal: Array
    depth: Array
    lift_off: float
    gain: float


def field_of(outline: Outline, physics: Physics, wall: Wall, sensor: Sensor) -> Field:
    if physics == "dipole":
        return partial(_dipole_field, outline, wall.magnetisation)
    if physics != "fe":
        raise InputError(f"the physics is dipole or fe, not {physics!r}")
    from ndtsim.mfl.finite_elements import solve

    return solve(outline, wall, finest=sensor.lift_off / 4).leakage_field


def _dipole_field(outline: Outline, magnetisation: float, x: Array, lift_off: float) -> Array:
    return magnetisation * leakage_field(outline, x, lift_off)


def centred(outline: Outline, sensor: Sensor) -> Array:
    """Sample positions with the defect in the middle, starting midway between two of them."""
    start = (sensor.samples - round(outline.width / sensor.spacing)) // 2
    return _positions(start, sensor)


def anywhere(rng: np.random.Generator, outline: Outline, sensor: Sensor, *, on_grid: bool) -> Array:
    """Sample positions with the defect at a random place in the record."""
    last = sensor.samples - _MARGIN - outline.width / sensor.spacing
    if last < _MARGIN:
        raise InputError(f"a record of {sensor.samples} samples is too short for its defect")
    start = rng.uniform(_MARGIN, last)
    return _positions(round(start) if on_grid else start, sensor)


def _positions(start: float, sensor: Sensor) -> Array:
    return sensor.spacing * (np.arange(sensor.samples) + 0.5 - start)


def scan(
    rng: np.random.Generator, outline: Outline, field: Field, x: Array, sensor: Sensor
) -> Scan:
    lift_off = sensor.lift_off * (1 + sensor.lift_off_error * rng.uniform(-1, 1))
    gain = 1 + sensor.gain_error * rng.uniform(-1, 1)
    signal = gain * MU_0 * field(x, lift_off)
    return Scan(signal, outline.mean_depths(x, sensor.spacing), lift_off, gain)


def noisy(rng: np.random.Generator, signals: Sequence[Array], noise: float) -> Array:
    """Add white noise, whose deviation is the fraction `noise` of the mean tangential peak."""
    clean = np.array(signals)
    deviation = noise * np.abs(clean[:, 0]).max(axis=1).mean()
    return np.asarray(clean + rng.normal(0, deviation, clean.shape))
