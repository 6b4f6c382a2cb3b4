"""Specimens of simulated speckle, for the studies of novelty detection."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ndtcore.arrays import Array
from ndtcore.grid import Grid
from ndtcore.specimen import Flaw, Role, Specimen
from ndtsim.speckle import draw_speckle, draw_views, flaw_views

_MARGIN = 1.5e-3  # flaws keep this far from the edge of the region


def square_grid(pixels: int) -> Grid:
    axis = 0.25e-3 * np.arange(pixels)
    return Grid(axis, axis)


def specimens(
    rng: np.random.Generator,
    *,
    pixels: int,
    flawed: int,
    clean: int,
    threshold: int,
    tuning: int,
    snr: float,
    visible_views: float,
    size_mm: tuple[float, float] = (1.0, 1.0),
    misregistration_mm: float = 0.0,
    texture: float = 0.0,
    **noise: Any,
) -> Iterator[Specimen]:
    """One inspection: a pristine record, flawed ones to tune on, and the records to test.

    A flaw shows in `visible_views` views on average, the first views more often than the last,
    at `snr` times sigma for each millimetre of its size.
    """
    grid = square_grid(pixels)
    speckle = draw_speckle(rng, grid, **noise)
    odds = np.geomspace(4, 1, len(speckle.scale))
    chance = np.minimum(visible_views * odds / odds.sum(), 0.99)
    known = {"x": grid.x, "z": grid.z, "law_chance": chance, "law_snr": np.array(snr)}
    known |= {"law_scale": speckle.scale, "law_artefacts": np.abs(speckle.artefacts)}

    def record(role: Role, has_flaw: bool) -> Specimen:
        views, flaws = draw_views(rng, speckle, texture=texture), []
        if has_flaw:
            position = rng.uniform(_MARGIN, grid.x[-1] - _MARGIN, 2)
            size = np.exp(rng.uniform(*np.log(size_mm)))
            strength, shift = snr * size * _visible(rng, chance), misregistration_mm * 1e-3
            views += flaw_views(rng, speckle, position, strength, misregistration=shift)
            flaws = [Flaw(tuple(position), size * 1e-3)]
        return Specimen({"views": np.abs(views), **known}, flaws, role=role)

    yield record("train", False)
    yield from (record("train", True) for _ in range(tuning))
    yield from (record("threshold", False) for _ in range(threshold))
    yield from (record("test", number < flawed) for number in range(flawed + clean))


def _visible(rng: np.random.Generator, chance: Array) -> Array:
    while not (shown := rng.uniform(size=len(chance)) < chance).any():
        pass
    return shown
