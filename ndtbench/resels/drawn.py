"""Discs whose resels are drawn directly, as specimens."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ndtcore.resels.field import Field
from ndtcore.specimen import Flaw, Specimen
from ndtsim.disc import fields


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
