"""A survey from users' files: a table of hits for each sensor, landmarks and a set-up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unicodedata import normalize

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming
from ndtcore.hits.geometry import Affine
from ndtcore.hits.registration import Model, Registration, register
from ndtcore.hits.setup import Scan, Setup
from ndtcore.hits.survey import Sensor, Survey, check_sensor_count
from ndtcore.io.documents import read_document
from ndtcore.io.numbers import Decimal
from ndtcore.io.tables import Table, read_table

AXES = "x_mm", "y_mm", "z_mm"
_WEIGHTS = "weight", "snr"
_PART = "part"  # the name under which landmarks give the part's own coordinates
_USUAL_PITCH = 0.5  # times u
_LEAST_ERROR = 1e-7  # m; landmarks that fit better than this were computed, not measured


@dataclass(frozen=True)
class Inspection:
    """By sensor: the line of each hit in its file, and the registration error (or NaN)."""

    survey: Survey
    lines: dict[str, Array]
    errors: dict[str, float]
    warnings: list[str]


@dataclass(frozen=True)
class _Hits:
    path: Path
    position: Array
    weight: Array
    lines: Array
    warning: str = ""


def read_inspection(
    paths: Sequence[Path],
    *,
    uncertainty: float | None = None,
    landmarks: Path | None = None,
    setup: Path | None = None,
    model: Model = "rigid",
    sheet: str | None = None,
    decimal: Decimal | None = None,
) -> Inspection:
    """Without `uncertainty`, u is the mean registration error of the landmarks."""
    check_sensor_count(len(paths))
    if uncertainty is None and landmarks is None:
        raise InputError("give --uncertainty-mm, or --landmarks to estimate it from")
    if uncertainty is not None and not 0 < uncertainty < np.inf:
        raise InputError("the uncertainty must be above 0")
    names, part = _names(paths), read_document(Setup, setup) if setup else Setup()
    with blaming(setup):
        scans = {_known(name, names): scan for name, scan in part.sensors.items()}
    read = partial(read_table, sheet=sheet, decimal=decimal)
    tables = {name: _read_hits(read, path) for name, path in zip(names, paths, strict=True)}
    axes, period = _axes(tables.values()), _metres(part.circumference_mm)
    warnings = [hits.warning for hits in tables.values() if hits.warning]

    fits = dict.fromkeys(names, Registration(Affine.identity(axes), np.nan))
    if landmarks:
        marks = read_table(landmarks, "sensor", "landmark", *AXES[:axes], decimal=decimal)
        with blaming(landmarks):
            seen = _landmarks(marks, names, axes)
            reference = _PART if _PART in seen else names[0]
            fits |= _registered(seen, reference, names, model, period)
        if unused := sorted(set().union(*seen.values()) - seen[reference].keys()):
            warnings.append(f"{landmarks}: {reference} lacks the landmarks {unused}: left out")
    errors = {name: fit.error for name, fit in fits.items()}
    with blaming(landmarks):
        u = uncertainty or _mean_error(errors.values())
    sensors = [
        _sensor(name, tables[name], scans.get(name, Scan()), fits[name].placement, u)
        for name in names
    ]
    with blaming(setup):
        survey = Survey(sensors, u, period, [box.corners for box in part.excluded])
    warnings += [
        f"the landmarks of {name} fit to {error * 1e3:.3g} mm only, over twice the uncertainty"
        for name, error in errors.items()
        if error > 2 * u
    ]
    return Inspection(survey, {name: tables[name].lines for name in names}, errors, warnings)


def _metres(millimetres: float | None) -> float | None:
    return None if millimetres is None else millimetres * 1e-3


def _names(paths: Sequence[Path]) -> list[str]:
    """Each file's name without its ending; if those repeat, each file's path."""
    resolved = [path.resolve() for path in paths]
    for path in paths:
        if resolved.count(path.resolve()) > 1:
            raise InputError(f"{path}: it is given twice, and would agree with itself everywhere")
    distinct = len({_key(path.stem) for path in paths}) == len(paths)
    return [path.stem if distinct else path.as_posix() for path in paths]


def _key(name: str) -> str:
    return normalize("NFKC", name).casefold()


def _known(name: str, names: Sequence[str]) -> str:
    for known in sorted(names, key=lambda known: known != name):
        if _key(known) == _key(name):
            return known
    raise InputError(f"no sensor is named {name!r}: there are {', '.join(names)}")


def _read_hits(read: Callable[..., Table], path: Path) -> _Hits:
    table = read(path, *AXES[:2], empty_ok=True)  # a sensor may have found nothing
    axes = [axis for axis in AXES if table.has(axis)]
    position, lines = _positions(table, axes), np.array(table.lines, int)
    if column := next(filter(table.has, _WEIGHTS), None):
        weight = table.numbers(column)
        for row in np.flatnonzero(weight < 0).tolist():
            raise table.error(row, column, "is negative, which a weight must not be")
        return _Hits(path, position, weight, lines)
    has_others = len(table) and sum(map(bool, table.header)) > len(axes)
    warning = f"{path}: no column is named weight or snr, so all its hits count alike"
    return _Hits(path, position, np.ones(len(table)), lines, warning if has_others else "")


def _positions(table: Table, axes: Sequence[str]) -> Array:
    return np.column_stack([1e-3 * table.numbers(axis) for axis in axes])


def _axes(tables: Iterable[_Hits]) -> int:
    paths = {hits.position.shape[1]: hits.path for hits in tables if len(hits.weight)}
    if len(paths) > 1:
        raise InputError(f"{paths[2]}: no column is named 'z_mm', though {paths[3]} has one")
    return max(paths, default=2)


def _landmarks(table: Table, names: list[str], axes: int) -> dict[str, dict[str, Array]]:
    """By sensor, and then by landmark."""
    seen: dict[str, dict[str, Array]] = {}
    cells = table.text("sensor"), table.text("landmark"), _positions(table, AXES[:axes])
    for row, (sensor, landmark, point) in enumerate(zip(*cells, strict=True)):
        own = seen.setdefault(_known(sensor, [*names, _PART]), {})
        if not landmark or _key(landmark) in own:
            raise table.error(row, "landmark", f"must name one point of {sensor}, and only one")
        own[_key(landmark)] = point
    return seen


def _registered(
    seen: dict[str, dict[str, Array]],
    reference: str,
    names: list[str],
    model: Model,
    period: float | None,
) -> dict[str, Registration]:
    fits = {}
    for name in (name for name in names if name != reference):
        own, target = seen.get(name, {}), seen.get(reference, {})
        if not (shared := sorted(own.keys() & target.keys())):
            raise InputError(f"{name} shares no landmark with {reference}")
        here, there = (np.array([points[key] for key in shared]) for points in (own, target))
        with blaming(name):
            fits[name] = register(here, there, model=model, circumference=period)
    return fits


def _mean_error(errors: Iterable[float]) -> float:
    measured = [error for error in errors if error > _LEAST_ERROR]
    if not measured:
        raise InputError("the landmarks fit exactly and so tell no error: give --uncertainty-mm")
    return float(np.mean(measured))


def _sensor(name: str, hits: _Hits, scan: Scan, placement: Affine, uncertainty: float) -> Sensor:
    axes = len(placement.offset)
    pitch = 1e-3 * np.array(scan.pitch_mm or [1e3 * _USUAL_PITCH * uncertainty] * axes)
    position, area = hits.position.reshape(-1, axes), scan.area.corners if scan.area else None
    gaps = [gap.corners for gap in scan.gaps]
    with blaming(hits.path):
        if len(pitch) != axes:
            raise InputError(f"its hits have {axes} coordinates, so pitch_mm needs as many")
        sensor = Sensor(
            name, position, hits.weight, pitch, placement, area, gaps, _metres(scan.cap_mm)
        )
        if area is not None:
            outside = ((position < area[0] - pitch) | (position > area[1] + pitch)).any(axis=1)
            for line in hits.lines[outside]:
                raise InputError(f"line {line}: the hit is outside the area that the set-up gives")
    return sensor
