"""Specimens: discs whose resels are drawn directly, discs from voxels, and the public volume."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ndtbench.resels.command import resels_of
from ndtbench.resels.settings import Settings, open_channels
from ndtcore.resels.field import Field
from ndtcore.specimen import Flaw, Specimen
from ndtsim.disc import fields
from ndtsim.disc.voxels import Forging, Inclusion, scan_disc


def as_field(drawn: fields.Drawn) -> Field:
    rings, seen = drawn.rings, np.ones(drawn.gain.shape, bool)
    size = np.full(3, fields.RESEL)
    return Field(drawn.amplitude, rings.starts, seen, rings.cells, rings.position, size)


def flaw_free(
    rng: np.random.Generator, rows: int, columns: int, channels: int = 6, **noise: Any
) -> Field:
    rings = fields.rings_of(rows, columns)
    return as_field(fields.draw(rng, rings, fields.Noise(**noise), fields.Flaws(), channels))


def specimens(
    rng: np.random.Generator,
    *,
    discs: int,
    rows: int,
    columns: int,
    flaws: int,
    strength: float = 0.0,
    seen_by: int = 1,
    length: int = 1,
    spill: bool = False,
    texture: tuple[float, float] = (0.1, 0.3),
    rough: bool = False,
    rho: float = 0.0,
) -> Iterator[Specimen]:
    """A specimen's profile is the size of each ring, from which a metric counts its resels."""
    rings, noise = fields.rings_of(rows, columns), fields.Noise(texture, rough, rho)
    for _ in range(discs):
        drawn = fields.draw(
            rng, rings, noise, fields.Flaws(flaws, strength, seen_by, length, spill)
        )
        law = {
            "law_table": fields.surprise_table(),
            "law_log_amplitudes": fields.LAW_LOG_AMPLITUDES,
            "law_row": drawn.texture / fields.LAW_TEXTURES[1],
            "law_gain": drawn.gain,
        }
        planted = [Flaw(tuple(place)) for place in rings.position[drawn.flawed]]
        yield Specimen(vars(as_field(drawn)) | law, planted, rings.sizes)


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
