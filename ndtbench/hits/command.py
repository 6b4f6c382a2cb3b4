"""The work behind `ndtbench hits`: from tables of hits to ranked indications and a figure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ndtbench.figures.style import journal_style, save
from ndtbench.hits.command_figures import hits_figure
from ndtbench.outputs import staged
from ndtbench.parquet import write_results
from ndtbench.terminal import progress
from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.hits.files import AXES, Inspection, read_inspection
from ndtcore.hits.fusion import SEPARATION, Fusion, Settings, check_listing, fuse
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.registration import Model
from ndtcore.hits.shifts import empty_share
from ndtcore.hits.tracing import trace
from ndtcore.indications import Indications
from ndtcore.io.numbers import Decimal
from ndtcore.stats.conformal import conformal_threshold

_SAMPLES = 4  # points of the grid to a kernel's half-width
_MANY_HITS, _EMPTY_SHARE = 50, 0.2  # so many leave such a stretch empty once in 1,000 by chance


@dataclass(frozen=True)
class Report:
    indications: pd.DataFrame
    hits: pd.DataFrame
    sensors: pd.DataFrame
    summary: str
    warnings: list[str]


def fuse_files(
    files: Sequence[Path | str],
    *,
    out: Path | str,
    uncertainty_mm: float | None = None,
    landmarks: Path | str | None = None,
    registration: Model = "rigid",
    setup: Path | str | None = None,
    rule: str = "robust",
    kernel_size: float = 2.0,
    shifts: int = 40,
    level: float = 0.05,
    separation_mm: float | None = None,
    most: int = 100,
    sheet: str | None = None,
    decimal: Decimal | None = None,
) -> Report:
    """Write indications.parquet, hits.parquet, sensors.parquet and a map of the part."""
    settings = Settings(rule, Kernel(size=kernel_size), samples=_SAMPLES, shifts=shifts)
    check_listing(separation_mm or 0, most)
    if not 0 < level < 1:
        raise InputError("the level must be between 0 and 1")
    inspection = read_inspection(
        [Path(file) for file in files],
        uncertainty=None if uncertainty_mm is None else uncertainty_mm * 1e-3,
        landmarks=Path(landmarks) if landmarks else None,
        setup=Path(setup) if setup else None,
        model=registration,
        sheet=sheet,
        decimal=decimal,
    )
    survey = inspection.survey
    separation = SEPARATION * survey.uncertainty if separation_mm is None else separation_mm * 1e-3
    with staged(Path(out)) as scratch, journal_style():
        fusion = fuse(survey, settings, partial(progress, what="Fusing"))
        found = fusion.indications(separation, most)
        hits = _traced(inspection, fusion, found)
        indications = _listed(found, hits, level)
        warnings = [*inspection.warnings, *_warnings(fusion, indications, level, most)]
        summary = _summary(fusion, indications, level)
        report = Report(indications, hits, _sensors(inspection, settings), summary, warnings)
        for name in ("indications", "hits", "sensors"):
            write_results(getattr(report, name), scratch / f"{name}.parquet")
        save(hits_figure(survey, indications), scratch / "indications")
    return report


def _coordinates(position: Array) -> dict[str, Array]:
    return dict(zip(AXES, np.round(position.T * 1e3, 6), strict=False))


def _traced(inspection: Inspection, fusion: Fusion, found: Indications) -> pd.DataFrame:
    """A row for each hit whose kernel covers an indication."""
    tables = []
    for sensor in fusion.survey.sensors:
        terms = trace(fusion.clouds[sensor.name], found.position)
        columns = {
            "indication": terms.point + 1,
            "sensor": sensor.name,
            "line": inspection.lines[sensor.name][terms.hit],
            **_coordinates(fusion.survey.on_part(sensor, terms.hit)),
            "weight": sensor.weight[terms.hit],
            "density": terms.density,
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables).sort_values("indication", kind="stable", ignore_index=True)


def _listed(found: Indications, hits: pd.DataFrame, level: float) -> pd.DataFrame:
    numbers = np.arange(1, len(found.score) + 1)
    p_value = np.full(len(numbers), np.nan) if found.p_value is None else found.p_value
    seen_by = hits.drop_duplicates(["indication", "sensor"]).groupby("indication")["sensor"]
    columns = {
        "indication": numbers,
        **_coordinates(found.position),
        "score": found.score,
        "p_value": p_value,
        "called": p_value <= level,
        "sensors": seen_by.agg(", ".join).reindex(numbers, fill_value="").to_numpy(),
    }
    return pd.DataFrame(columns).astype({"sensors": "str"})


def _sensors(inspection: Inspection, settings: Settings) -> pd.DataFrame:
    survey = inspection.survey
    return pd.DataFrame(
        {
            "sensor": sensor.name,
            "hits": len(sensor.weight),
            "registration_error_mm": inspection.errors[sensor.name] * 1e3,
            "uncertainty_mm": survey.uncertainty * 1e3,
            "half_widths_mm": settings.kernel.half_widths(sensor, survey.uncertainty) * 1e3,
        }
        for sensor in survey.sensors
    )


def _summary(fusion: Fusion, indications: pd.DataFrame, level: float) -> str:
    listed = f"Indications: {len(indications)}, with u = {fusion.survey.uncertainty * 1e3:.3g} mm."
    if not len(fusion.highest):
        return listed
    threshold = conformal_threshold(fusion.highest, level)
    called = indications["called"].sum()
    return f"{listed} Called at p <= {level:g}, a score above {threshold:.4g}: {called}."


def _warnings(fusion: Fusion, indications: pd.DataFrame, level: float, most: int) -> Iterator[str]:
    if not len(fusion.highest):
        return
    if np.isinf(conformal_threshold(fusion.highest, level)):
        yield f"{len(fusion.highest)} shifts cannot give a p-value of {level:g}: raise --shifts"
    if indications["called"].sum() == most:
        yield "all the indications listed are called, and there may be more: raise --most"
    for sensor in fusion.survey.sensors:
        cloud = fusion.clouds[sensor.name]
        if sensor.area is None and len(cloud.hit) >= _MANY_HITS:
            share = empty_share(cloud.centre[:, 0], fusion.lattice.counts[0])
            if share > _EMPTY_SHARE:
                yield (
                    f"{sensor.name} has no hit in {share:.0%} of the range of x. If it did not "
                    "scan there, give its area with --setup, or the p-values will be too small"
                )
