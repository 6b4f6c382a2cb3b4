"""The images that studies of array records are put together from.

Imaging is linear, so walls, noise and each flaw are imaged once and then added (eq. 4.4).
"""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ndtcore.arrays import Array
from ndtcore.io.documents import Strict, validated
from ndtcore.io.setup import Crack, Hole, Reference, Setup, edited, read_setup
from ndtcore.ultrasound.focal_laws import focal_laws
from ndtcore.ultrasound.gain import hole_gain
from ndtcore.ultrasound.sensitivity import sensitivity
from ndtcore.ultrasound.tfm import tfm
from ndtsim.array.finite_elements import Shape, rough_crack
from ndtsim.array.grains import FRAMES
from ndtsim.array.records import ArrayFlaw, ArrayModel


class FlawSpec(Strict):
    """A flaw as a study writes it. Roughness is r.m.s.; a width makes the crack an ellipse."""

    kind: Literal["hole", "crack"] = "crack"
    size_mm: float
    at_mm: tuple[float, float]
    tilt_deg: float = 0.0
    width_mm: float = 0.0
    roughness_mm: float = 0.0
    correlation_mm: float = 0.2

    def build(self, *, finite_elements: bool = False) -> ArrayFlaw:
        size, place = self.size_mm * 1e-3, (self.at_mm[0] * 1e-3, self.at_mm[1] * 1e-3)
        defect: Hole | Crack | Shape
        if self.roughness_mm:  # its shape is part of the study, and not of a run
            rng, heights = np.random.default_rng(0), self.roughness_mm * 1e-3
            defect = rough_crack(rng, size, heights, self.correlation_mm * 1e-3)
        elif finite_elements or self.width_mm:
            defect = Shape(size, size if self.kind == "hole" else self.width_mm * 1e-3)
        elif self.kind == "hole":
            defect = Hole(kind="hole", diameter_mm=self.size_mm)
        else:
            defect = Crack(kind="crack", length_mm=self.size_mm, tilt_deg=self.tilt_deg)
        return ArrayFlaw(defect, place, float(np.radians(self.tilt_deg)))


class Scene:
    """Complex images, (views, z, x), of one set-up."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.grid, self.model = setup, setup.region.grid, ArrayModel(setup)
        self._laws = focal_laws(self.model.layout, setup.geometry, self.grid)
        self._flaws: dict[ArrayFlaw, Array] = {}

    def _image(self, frames: Iterable[Array]) -> Array:
        return np.array(list(tfm(frames, self._laws)))

    def noise(self, rng: np.random.Generator, count: int) -> Array:
        """Imaged as each set is simulated, or both steps would hold their memory at once."""
        frames = islice(self.model.noise(rng), count)
        return np.concatenate(
            [self._image(islice(frames, FRAMES)) for _ in range(0, count, FRAMES)]
        )

    def walls(self, rng: np.random.Generator) -> Array:
        """Their phase changes from record to record, as the least change in stand-off makes it."""
        return np.asarray(self._walls * np.complex64(np.exp(2j * np.pi * rng.uniform())))

    @cached_property
    def _walls(self) -> Array:
        return np.asarray(self._image([self.model.walls])[0])

    def flaws(self, flaws: Iterable[ArrayFlaw]) -> list[Array]:
        wanted = list(flaws)
        if new := [flaw for flaw in wanted if flaw not in self._flaws]:
            self._flaws |= zip(new, self._image(map(self.model.flaw, new)), strict=True)
        return [self._flaws[flaw] for flaw in wanted]

    @cached_property
    def expected(self) -> Array:
        """E of the set-up's defects, scaled by a 1 mm hole in the middle of the region."""
        model, (x, z) = self.model, self.grid.points.mean(axis=(0, 1))
        frame = model.flaw(ArrayFlaw(Hole(kind="hole", diameter_mm=1), (x, z)))
        hole = Reference(diameter_mm=1, x_mm=x * 1e3, z_mm=z * 1e3)
        gain = hole_gain(frame, model.layout, model.geometry, hole)
        defects = list(self.setup.defects.values())
        return gain * sensitivity(defects, model.geometry, model.layout.probe, self.grid.points)

    def inputs(self, views: Array, strength: float) -> dict[str, Array]:
        """Of a specimen whose flaws, and so whose library, are scaled by `strength`."""
        expected = np.float32(strength) * self.expected
        return {"views": np.abs(views), "expected": expected, "x": self.grid.x, "z": self.grid.z}


def scene_of(setup: Path, changes: Mapping[str, Any]) -> Scene:
    """A condition's replicates share one."""
    return _scene(setup, json.dumps(changes))


@lru_cache(maxsize=1)
def _scene(setup: Path, changes: str) -> Scene:
    return Scene(edited(read_setup(setup), **json.loads(changes)))


def flaws_of(specs: Mapping[str, Any], *, finite_elements: bool = False) -> dict[str, ArrayFlaw]:
    return {
        label: validated(FlawSpec, spec).build(finite_elements=finite_elements)
        for label, spec in specs.items()
    }
