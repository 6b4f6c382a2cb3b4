"""Tables of flux leakage signals: one row for each sample."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.headings import METRES
from ndtcore.io.numbers import Decimal
from ndtcore.io.tables import Table, read_table

_UNEVEN = 0.25  # of the usual step, which leaves room for rounded positions


@dataclass(frozen=True)
class Layout:
    """The names of the columns. Those of lengths end in their unit, as in `x_cm` or `Depth (in)`.

    With `spacing_mm` there need be no positions. A column named `record` is used if there is one.
    """

    signal: str = "signal"
    normal: str | None = None
    position: str = "position_mm"
    spacing_mm: float | None = None
    record: str | None = None
    sheet: str | None = None
    decimal: Decimal | None = None


@dataclass(frozen=True)
class FluxRecord:
    """Lengths are in metres, and positions ascend. signal: (components, samples)."""

    file: str
    name: str
    position: Array
    signal: Array
    depth: Array | None

    @property
    def spacing(self) -> float:
        return float(np.ptp(self.position) / (len(self.position) - 1))

    @property
    def source(self) -> str:
        return f"{self.file}, record {self.name}" if self.name else self.file


def read_flux(path: Path, layout: Layout, *, depth: str | None = None) -> list[FluxRecord]:
    """The records in the order of their first rows, with the column `depth` if it is named."""
    if layout.spacing_mm is not None and not 0 < layout.spacing_mm < np.inf:
        raise InputError("the spacing must be finite and above 0")
    components = list(filter(None, [layout.signal, layout.normal]))
    others = filter(None, [None if layout.spacing_mm else layout.position, depth, layout.record])
    table = read_table(path, *components, *others, sheet=layout.sheet, decimal=layout.decimal)
    signal = np.array([table.numbers(column) for column in components])
    depths = _lengths(table, depth) if depth else None
    # Positions that are there are checked for gaps, whatever the spacing is said to be.
    positions = _lengths(table, layout.position) if table.has(layout.position) else None

    records = []
    for name, rows in _rows_by_record(table, layout.record).items():
        if len(rows) < 2:
            named = f"record {name[:40]!r}" if name else "the table"
            raise InputError(f"{path}: line {table.lines[rows[0]]}: {named} has only one sample")
        if positions is None:
            position = np.arange(len(rows)) * 1e-3 * (layout.spacing_mm or 0)
        else:
            rows = _evenly_spaced(table, layout.position, positions, rows)
            position = positions[rows]
        own = None if depths is None else depths[rows]
        records.append(FluxRecord(str(path), name, position, signal[:, rows], own))
    return records


def _lengths(table: Table, column: str) -> Array:
    if (unit := table.unit(column)) not in METRES:
        raise InputError(
            f"{table.source}: the name of column {column!r} must end in its unit, "
            f"one of {', '.join(METRES)}"
        )
    return table.numbers(column) * METRES[unit]


def _rows_by_record(table: Table, column: str | None) -> dict[str, Array]:
    if not table.has(column := column or "record"):
        return {"": np.arange(len(table))}
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(table.text(column)):
        if not name:
            raise table.error(row, column, "names no record")
        rows.setdefault(name, []).append(row)
    return {name: np.array(own) for name, own in rows.items()}


def _evenly_spaced(table: Table, column: str, positions: Array, rows: Array) -> Array:
    """The rows in ascending order of position."""
    steps = np.diff(positions[rows])
    usual = np.quantile(steps, 0.5, method="lower")
    for place in np.flatnonzero(np.abs(steps - usual) >= _UNEVEN * abs(usual)).tolist():
        if steps[place] * usual <= 0:
            problem = "repeats or turns back: if a new record starts here, name it (--record)"
        else:
            problem = (
                f"is {abs(steps[place]) * 1e3:.4g} mm from the sample before, where the spacing "
                f"is {abs(usual) * 1e3:.4g} mm: there is a gap, or the steps are uneven"
            )
        raise table.error(int(rows[place + 1]), column, problem)
    return rows if usual > 0 else rows[::-1]
