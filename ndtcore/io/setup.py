"""The set-up file: what an inspection needs that a record does not say."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from ndtcore.errors import InputError
from ndtcore.grid import Grid
from ndtcore.io.documents import Strict, read_document, validated
from ndtcore.ultrasound.rays import Geometry
from ndtcore.ultrasound.record import MAX_ELEMENTS, Probe, Record

MAX_PIXELS = 1_000_000
MAX_DEFECTS = 1000
MIN_SIDE = 8
_NEPERS_PER_M = 1e3 * np.log(10) / 20  # in 1 dB/mm
Speed = Annotated[float, Field(ge=100, le=20_000)]  # catches km/s, and "6.320" for 6320


class Specimen(Strict):
    thickness_mm: PositiveFloat | None = None
    longitudinal_m_s: Speed
    shear_m_s: Speed
    longitudinal_attenuation_db_mm: NonNegativeFloat = 0.0
    shear_attenuation_db_mm: NonNegativeFloat = 0.0
    density_kg_m3: PositiveFloat | None = None

    @model_validator(mode="after")
    def _shear_is_slower(self) -> Self:
        if self.shear_m_s >= self.longitudinal_m_s:
            raise ValueError("the shear speed must be below the longitudinal speed")
        return self


class Couplant(Strict):
    speed_m_s: Speed
    attenuation_db_mm: NonNegativeFloat = 0.0
    density_kg_m3: PositiveFloat | None = None
    standoff_mm: PositiveFloat | Literal["auto"]
    angle_deg: Annotated[float, Field(gt=-90, lt=90)] | Literal["auto"] = 0.0


class LinearArray(Strict):
    elements: Annotated[int, Field(ge=2, le=MAX_ELEMENTS)]
    pitch_mm: PositiveFloat
    width_mm: PositiveFloat
    frequency_mhz: PositiveFloat

    @property
    def probe(self) -> Probe:
        x = (np.arange(self.elements) - (self.elements - 1) / 2) * self.pitch_mm * 1e-3
        return Probe(x, self.frequency_mhz * 1e6, self.width_mm * 1e-3)


class Region(Strict):
    x_mm: tuple[float, float]
    z_mm: tuple[float, float]
    step_mm: PositiveFloat

    @model_validator(mode="after")
    def _has_a_usable_size(self) -> Self:
        columns, rows = self._count(self.x_mm), self._count(self.z_mm)
        if min(columns, rows) < MIN_SIDE:
            raise ValueError(f"x_mm and z_mm must each rise over {MIN_SIDE} pixels or more")
        if columns * rows > MAX_PIXELS:
            raise ValueError(f"{columns * rows:.0f} pixels is over the limit of {MAX_PIXELS}")
        return self

    def _count(self, span: tuple[float, float]) -> float:
        return float(np.floor((span[1] - span[0]) / self.step_mm + 1e-6) + 1)

    @property
    def grid(self) -> Grid:
        spans = self.x_mm, self.z_mm
        return Grid(*((s[0] + self.step_mm * np.arange(self._count(s))) * 1e-3 for s in spans))


class Hole(Strict):
    kind: Literal["hole"]
    diameter_mm: PositiveFloat


class Crack(Strict):
    kind: Literal["crack"]
    length_mm: PositiveFloat
    tilt_deg: float = 0.0


class Reference(Strict):
    """A side-drilled hole of known size, by which the model is scaled to the instrument."""

    diameter_mm: PositiveFloat
    x_mm: float
    z_mm: PositiveFloat


Defect = Annotated[Hole | Crack, Field(discriminator="kind")]


class Setup(Strict):
    specimen: Specimen
    couplant: Couplant | None = None
    array: LinearArray | None = None
    delay_us: float = 0.0
    region: Region
    defects: Annotated[dict[str, Defect], Field(max_length=MAX_DEFECTS)] = {}
    reference: Reference | None = None

    @model_validator(mode="after")
    def _region_is_in_the_part(self) -> Self:
        top, bottom = self.region.z_mm
        thickness = self.specimen.thickness_mm
        if top < 0 or bottom > (thickness or np.inf):
            part = f"0 to {thickness:g} mm" if thickness else "0 mm down"
            raise ValueError(
                f"the region, z from {top:g} to {bottom:g} mm, is outside the part ({part})"
            )
        return self

    @property
    def needs_front_wall(self) -> bool:
        couplant = self.couplant
        return couplant is not None and "auto" in (couplant.standoff_mm, couplant.angle_deg)

    @property
    def geometry(self) -> Geometry:
        part, water = self.specimen, self.couplant
        thickness = part.thickness_mm * 1e-3 if part.thickness_mm else None
        attenuation = (
            _NEPERS_PER_M * (water.attenuation_db_mm if water else 0.0),
            _NEPERS_PER_M * part.longitudinal_attenuation_db_mm,
            _NEPERS_PER_M * part.shear_attenuation_db_mm,
        )
        contact = Geometry(
            part.longitudinal_m_s, part.shear_m_s, thickness, attenuation=attenuation
        )
        if water is None:
            return contact
        if water.standoff_mm == "auto" or water.angle_deg == "auto":
            raise InputError("a stand-off or angle of `auto` needs a record to measure it from")
        standoff, angle = water.standoff_mm * 1e-3, float(np.radians(water.angle_deg))
        densities = water.density_kg_m3, part.density_kg_m3
        ratio = densities[0] / densities[1] if densities[0] and densities[1] else None
        return replace(
            contact, couplant=water.speed_m_s, standoff=standoff, angle=angle, density_ratio=ratio
        )

    def measured(self, standoff: float, angle: float) -> "Setup":
        """A copy in which measurements, in SI units, take the place of `auto`."""
        values = {"standoff_mm": standoff * 1e3, "angle_deg": float(np.degrees(angle))}
        document = self.document()
        for key, value in values.items():
            if document["couplant"][key] == "auto":
                document["couplant"][key] = round(value, 4)
        return validated(Setup, document)

    def apply_to(self, record: Record) -> Record:
        """The record with the instrument's delay taken off, and with the array given here."""
        probe = record.probe
        if self.array:
            given = self.array.probe
            if len(given.x) != len(probe.x) or not np.allclose(given.x, probe.x, 0.01, 1e-6):
                raise InputError(
                    f"the record has {len(probe.x)} elements at a pitch of "
                    f"{np.diff(probe.x).mean() * 1e3:.4g} mm, but the set-up says "
                    f"{self.array.elements} at {self.array.pitch_mm:g} mm"
                )
            probe = replace(probe, frequency=given.frequency, width=given.width)
        if not 0 < probe.frequency < np.inf:
            raise InputError("the record gives no centre frequency: add `array` to the set-up")
        return replace(record, probe=probe, start_time=record.start_time - self.delay_us * 1e-6)

    def document(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


def read_setup(path: Path) -> Setup:
    return read_document(Setup, path)


def edited(setup: Setup, **sections: Mapping[str, Any]) -> Setup:
    """A copy with some keys of some sections changed. `defects` is replaced whole."""
    document = setup.document()
    if "defects" in sections:
        document["defects"] = {}
    changed = {name: document.get(name, {}) | dict(keys) for name, keys in sections.items()}
    return validated(Setup, document | changed)
