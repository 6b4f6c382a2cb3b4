"""The options of `ndtbench resels`, and the channels that they make of its files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveInt, model_validator

from ndtcore.errors import InputError
from ndtcore.io.documents import Strict
from ndtcore.io.volumes import Placement, Volume, read_volume
from ndtcore.resels import preparation
from ndtcore.resels.fusion import Model, Null
from ndtcore.resels.sizing import Symmetry, pitches

Length = Annotated[float, Field(ge=1e-4, le=1e4)]


class Settings(Strict):
    """See docs/resels.md."""

    symmetry: Symmetry = "planes"
    voxel_mm: tuple[Length, Length, Length] | None = None
    inner_radius_mm: NonNegativeFloat | None = None
    axes: tuple[int, int, int] = (0, 1, 2)
    variable: list[str] | None = None
    rf: bool = False
    baseline: list[Path] | None = None
    saft_standoff_mm: float | None = None
    registration_mm: NonNegativeFloat | None = None
    resel_mm: tuple[Length, Length, Length] | None = None
    channels: PositiveInt = 1
    model: Model = "pooled"
    null: Null = "exact"
    independent: bool = False
    most: Annotated[int, Field(ge=1, le=5000)] = 100

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if sorted(self.axes) != [0, 1, 2]:
            raise ValueError("--axes must be 0, 1 and 2 in some order")
        if self.saft_standoff_mm is not None and not self.rf:
            raise ValueError("SAFT needs full waveforms: give --rf")
        if (self.inner_radius_mm is not None) != bool(self.symmetry == "rings" and self.voxel_mm):
            raise ValueError("--inner-radius-mm goes with --symmetry rings and --voxel-mm")
        if self.channels > 1 and self.symmetry != "parts":
            raise ValueError("--channels goes with --symmetry parts")
        return self

    @property
    def placement(self) -> Placement | None:
        if not self.voxel_mm:
            return None
        origin, voxel = np.array([0, self.inner_radius_mm or 0]), np.array(self.voxel_mm)
        return Placement(origin * 1e-3, np.diag(voxel[:2]) * 1e-3, voxel[2] * 1e-3)


def open_channels(files: Sequence[Path], settings: Settings) -> list[Volume]:
    """One for each variable of each file."""
    if not files:
        raise InputError("give at least one volume")
    for number, path in enumerate(files):
        if path.resolve() in map(Path.resolve, files[:number]):
            raise InputError(f"{path}: it is given twice, and would confirm its own noise")
    if settings.baseline and len(settings.baseline) != len(files):
        raise InputError(f"give one --baseline for each of the {len(files)} files")
    variables: Sequence[str | None] = settings.variable or (None,)
    return [
        _channel(path, variable, settings.baseline[number] if settings.baseline else None, settings)
        for number, path in enumerate(files)
        for variable in dict.fromkeys(variables)
    ]


def _channel(path: Path, variable: str | None, baseline: Path | None, settings: Settings) -> Volume:
    def read(file: Path) -> Volume:
        return read_volume(file, settings.placement, variable=variable, axes=settings.axes)

    volume = read(path)
    if settings.symmetry != "rings" and np.isnan(volume.placement.pitch):
        raise InputError(f"{path}: its origin_mm and steps_mm need --symmetry rings")
    if baseline:
        volume = preparation.minus_baseline(volume, read(baseline), rf=settings.rf)
    if settings.saft_standoff_mm is not None:
        standoff = settings.saft_standoff_mm * 1e-3
        return preparation.saft(volume, pitches(volume, settings.symmetry), standoff)
    return preparation.envelope(volume) if settings.rf else volume
