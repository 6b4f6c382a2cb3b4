"""What the part's flat walls do to plane waves, as functions of horizontal slowness.

Coefficients are ratios of displacement, with the polarisations of `scattering`. The couplant, if
there is one, wets both walls.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.ultrasound.rays import Geometry

DOWN, UP = 1, -1


@dataclass(frozen=True)
class Boundaries:
    """Tables over `slowness`, which is their last axis. Modes are indexed as incident, outgoing.

    launch:  from the array's medium into each mode of the part
    back:    reflection at the back wall
    front:   reflection at the front wall, from inside
    receive: from each mode back to the array; in contact, the motion of the surface
    echo:    reflection of the couplant's wave at the front wall
    """

    slowness: Array
    launch: Array
    back: Array
    front: Array
    receive: Array
    echo: Array

    def look_up(self, table: Array, slowness: Array) -> Array:
        """The nearest entry, for one table or a stack of them."""
        step = self.slowness[1] - self.slowness[0]
        index = np.rint((slowness - self.slowness[0]) / step).astype(int)
        return np.asarray(table[..., index.clip(0, len(self.slowness) - 1)])


@lru_cache(maxsize=2)
def boundaries(geometry: Geometry) -> Boundaries:
    if geometry.couplant and not geometry.density_ratio:
        raise InputError("amplitudes in immersion need density_kg_m3 of the specimen and couplant")
    slowest = min(geometry.shear, geometry.couplant or np.inf)
    slowness = np.linspace(-1, 1, 2**15) / slowest * (1 - 1e-9)
    modes = {way: _solid_waves(geometry, slowness, way) for way in (DOWN, UP)}
    fluid = {way: _fluid_wave(geometry, slowness, way) for way in (DOWN, UP)}

    def meet(incident: Array, reflected: int) -> Array:
        """The solid's two waves that leave a wall, and the fluid's one; (incident, 3, slowness)."""
        leaving = np.dstack([modes[reflected], -fluid[-reflected]])
        return np.asarray(np.linalg.solve(leaving, -incident).T)

    at_back, at_front = meet(modes[DOWN], UP), meet(modes[UP], DOWN)
    if geometry.couplant:
        entering = meet(-fluid[DOWN], DOWN)[0]
        launch, echo = entering[:2], entering[2]
    else:  # by reciprocity, a force launches what the reversed wave would move it by
        speeds = np.array([geometry.longitudinal, geometry.shear])
        launch, echo = at_front[:, 2, ::-1] / speeds[:, None] ** 1.5, np.zeros(len(slowness))
    return Boundaries(slowness, launch, at_back[:, :2], at_front[:, :2], at_front[:, 2], echo)


def _solid_waves(geometry: Geometry, slowness: Array, way: int) -> Array:
    """u_z, and the normal and shear stress over i w rho c_T, of unit waves; (slowness, 3, mode)."""
    fast, slow = geometry.longitudinal, geometry.shear
    (sin_l, cos_l), (sin_t, cos_t) = (
        (c * slowness, way * np.sqrt(1 - (c * slowness) ** 2 + 0j)) for c in (fast, slow)
    )
    twice = 1 - 2 * sin_t**2
    longitudinal = cos_l, fast / slow * twice, 2 * slow / fast * sin_l * cos_l
    shear = sin_t + 0j, 2 * sin_t * cos_t, -twice
    return np.array([longitudinal, shear]).T


def _fluid_wave(geometry: Geometry, slowness: Array, way: int) -> Array:
    """The same for the couplant; without one, a unit motion of the free surface."""
    wave = np.zeros((len(slowness), 3, 1), complex)
    wave[:, 0] = 1
    if speed := geometry.couplant:
        wave[:, 0, 0] = way * np.sqrt(1 - (speed * slowness) ** 2 + 0j)
        wave[:, 1] = (geometry.density_ratio or 0) * speed / geometry.shear
    return wave
