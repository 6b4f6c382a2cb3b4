"""Specimens from simulated array records (sections 4 to 6a), and flaws in real copper speckle."""

from collections.abc import Iterator, Mapping
from itertools import combinations, cycle
from pathlib import Path
from typing import Any

import numpy as np

from ndtbench.multiview.measured_source import copper_record
from ndtbench.multiview.scenes import flaws_of, scene_of
from ndtcore.arrays import Array
from ndtcore.multiview.calibration import calibrate
from ndtcore.specimen import Flaw, Role, Specimen
from ndtcore.ultrasound.imaging import image_records
from ndtsim.array.records import ArrayFlaw

_BEAM = 4e-3  # m; the standard deviation across the imaging plane of the beam, out and back
_MARGIN = 2e-3


def superposed(
    rng: np.random.Generator,
    *,
    files: Mapping[str, Path],
    setup: Mapping[str, Any],
    flaws: Mapping[str, Any],
    strength: float,
    records: int,
    family: int,
    per_flaw: int,
    threshold_families: int = 0,
    singles: bool = False,
    misregistration_mm: float = 0.0,
    finite_elements: bool = False,
) -> Iterator[Specimen]:
    """Eqs. 4.1 to 4.6: one record to calibrate on, and flaws added to sums of pairs of `records`.

    Sums that share a record are not independent. So pairs are formed within families of `family`
    records, and whole families are resampled. `strength` is beta. With `singles`, the records
    themselves are the threshold specimens.
    """
    scene, built = scene_of(files["setup"], setup), flaws_of(flaws, finite_elements=finite_elements)
    first, *pristine = (noise + scene.walls(rng) for noise in scene.noise(rng, records + 1))
    yield Specimen(scene.inputs(first, strength), role="train")

    def specimen(pair: tuple[int, int], added: Any = 0, *flaws: Flaw) -> Specimen:
        views = (pristine[pair[0]] + pristine[pair[1]]) * np.float32(0.5**0.5) + added
        role: Role = "threshold" if pair[0] // family < threshold_families else "test"
        return Specimen(
            scene.inputs(views, strength), flaws, role=role, group=str(pair[0] // family)
        )

    starts = range(0, records - family + 1, family)
    pairs = [(s + a, s + b) for a, b in combinations(range(family), 2) for s in starts]
    yield from map(specimen, pairs)
    for views in pristine if singles else ():
        yield Specimen(scene.inputs(views, strength), role="threshold")
    tested = cycle(pair for pair in pairs if pair[0] // family >= threshold_families)
    for (label, flaw), image in zip(built.items(), scene.flaws(built.values()), strict=True):
        for _ in range(per_flaw):
            shifts = rng.normal(0, misregistration_mm * 1e-3 / scene.grid.step, (len(image), 2))
            added = np.float32(strength) * _shifted(image, shifts)
            yield specimen(next(tested), added, Flaw(flaw.position, flaw.size, label))


def _shifted(views: Array, pixels: Array) -> Array:
    steps = np.rint(pixels).astype(int)
    return np.array([np.roll(view, step, (0, 1)) for view, step in zip(views, steps, strict=True)])


def scan(
    rng: np.random.Generator,
    *,
    files: Mapping[str, Path],
    setup: Mapping[str, Any],
    flaw: Mapping[str, Any],
    strength: float,
    positions: int,
) -> Iterator[Specimen]:
    """Section 5: the array passes a flaw from y = -15 to 15 mm. Each flaw's label is its y in mm.

    The flaw and each slab of grains fade as they leave the beam, so neighbours share their noise.
    """
    scene, (built,) = scene_of(files["setup"], setup), flaws_of({"": flaw}).values()
    slabs = np.linspace(-15e-3, 15e-3, 7)
    first, *noise = scene.noise(rng, len(slabs) + 1)
    yield Specimen(scene.inputs(first + scene.walls(rng), strength), role="train")
    for y in np.linspace(-15e-3, 15e-3, positions):
        weights = np.exp(-(((slabs - y) / _BEAM) ** 2) / 2)
        views = np.tensordot((weights / np.linalg.norm(weights)).astype("f4"), noise, 1)
        views += (
            scene.walls(rng) + strength * np.exp(-((y / _BEAM) ** 2) / 2) * scene.flaws([built])[0]
        )
        truth = Flaw(built.position, built.size, f"{y * 1e3:.2f}")
        yield Specimen(scene.inputs(views, strength), [truth], group="scan")


def in_copper(
    rng: np.random.Generator,
    *,
    files: Mapping[str, Path],
    setup: Mapping[str, Any],
    snr: float,
    count: int,
) -> Iterator[Specimen]:
    """The set-up's defects in turn, each at a random place in the one measured record.

    `snr` is the median, over defects and pixels, of the norm of E / sigma over views.
    """
    scene = scene_of(files["setup"], setup)
    record, measured = copper_record(files, scene.setup.region.z_mm)
    pristine, grid = next(image_records([record], measured)).views, scene.grid
    ratios = scene.expected / calibrate(pristine, grid).scale
    strength = snr / np.median(
        np.linalg.norm(np.nan_to_num(ratios * (np.abs(pristine) > 0)), axis=1)
    )
    yield Specimen(scene.inputs(pristine, strength), role="train")
    low, high = grid.points[0, 0] + _MARGIN, grid.points[-1, -1] - _MARGIN
    for label, defect in scene.setup.defects.items():
        places = rng.uniform(low, high, (count // len(scene.setup.defects), 2))
        flaws = [ArrayFlaw(defect, tuple(place)) for place in places]
        for flaw, image in zip(flaws, scene.flaws(flaws), strict=True):
            views = pristine + np.float32(strength) * np.nan_to_num(image)
            yield Specimen(scene.inputs(views, strength), [Flaw(flaw.position, flaw.size, label)])
