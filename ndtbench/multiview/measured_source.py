"""The public array records, as specimens."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ndtcore.io.brain import read_brain
from ndtcore.io.setup import Setup, edited, read_setup
from ndtcore.io.synaptus import read_synaptus
from ndtcore.multiview.expectation import expected_views
from ndtcore.specimen import Flaw, Specimen
from ndtcore.ultrasound.imaging import Imaged, image_records
from ndtcore.ultrasound.record import Record


def copper_record(files: Mapping[str, Path], z_mm: tuple[float, float]) -> tuple[Record, Setup]:
    setup = edited(read_setup(files["setup"]), region={"z_mm": z_mm})
    assert setup.array is not None
    return read_synaptus(files["copper_block"], setup.array.probe), setup


def _specimen(record: Record, setup: Setup, flaws_mm: list[list[float]]) -> Specimen:
    imaged: Imaged = next(image_records([record], setup, separate_walls=True))
    grid = setup.region.grid
    data = {"views": imaged.views, "walls": np.asarray(imaged.walls), "x": grid.x, "z": grid.z}
    if setup.defects:
        data["expected"] = expected_views(record, setup)
    return Specimen(data, [Flaw((x * 1e-3, z * 1e-3)) for x, z in flaws_mm])


def bristol(
    rng: np.random.Generator,
    *,
    files: Mapping[str, Path],
    record: str,
    z_mm: tuple[float, float],
    flaws_mm: list[list[float]],
    defects: Mapping[str, Any],
) -> Iterator[Specimen]:
    setup = edited(read_setup(files["setup"]), region={"z_mm": z_mm}, defects=defects)
    yield _specimen(read_brain(files[record]), setup, flaws_mm)


def copper(
    rng: np.random.Generator,
    *,
    files: Mapping[str, Path],
    z_mm: tuple[float, float],
    flaws_mm: list[list[float]],
) -> Iterator[Specimen]:
    yield _specimen(*copper_record(files, z_mm), flaws_mm)
