"""Discs that go through the whole chain from voxels, and the public volume, as specimens."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ndtbench.resels.command import resels_of
from ndtbench.resels.settings import Settings, open_channels
from ndtcore.resels.field import Field
from ndtcore.specimen import Flaw, Specimen
from ndtsim.disc.voxels import Forging, Inclusion, scan_disc


def scanned_field(rng: np.random.Generator, forging: Forging) -> tuple[Field, list[str]]:
    """The resels, and the names of the channels."""
    settings = Settings(symmetry="rings", registration_mm=1e3 * forging.registration[1])
    field, table = resels_of(scan_disc(rng, forging), settings)
    return field, list(table["volume"])


def seeded_disc(
    rng: np.random.Generator, *, inclusions: Sequence[Mapping[str, Any]], scale: float = 1.0
) -> Iterator[Specimen]:
    """Each inclusion has `z_mm`, `r_mm`, `angle_deg` and `snr`, and is labelled by its number."""
    planted = [
        Inclusion(
            (1e-3 * scale * one["z_mm"], 1e-3 * scale * one["r_mm"], np.radians(one["angle_deg"])),
            one["snr"],
        )
        for one in inclusions
    ]
    field, names = scanned_field(rng, Forging(scale, inclusions=planted))
    flaws = [Flaw(one.position, label=str(number)) for number, one in enumerate(planted, 1)]
    yield Specimen(vars(field) | {"names": np.array(names)}, flaws)


def plane_scan(
    rng: np.random.Generator,
    *,
    files: Mapping[str, Path],
    voxel_mm: tuple[float, float, float],
    holes: Sequence[Sequence[int]],
) -> Iterator[Specimen]:
    """`holes` are the indices at which their echoes peak."""
    settings = Settings(voxel_mm=voxel_mm, rf=True)
    field, _ = resels_of(open_channels([files["plane_scan"]], settings), settings)
    places = 1e-3 * np.array(holes) * voxel_mm
    flaws = [Flaw((x, y, z), 3e-3, str(number)) for number, (z, x, y) in enumerate(places, 1)]
    yield Specimen(vars(field), flaws)
