"""The one reader of users' tables: delimited text and spreadsheets, as people really save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, parsing
from ndtcore.io.numbers import Decimal, decimal_mark, looks_numeric, to_numbers

MAX_BYTES = 200_000_000
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_DELIMITERS = "\t;,| "
_HEAD = 200  # rows in which the header must lie
_YES = {"1", "hit", "h", "yes", "y", "true", "found", "detected"}
_NO = {"0", "miss", "m", "no", "n", "false", "missed", "not detected"}

_Row = tuple[int, list[str]]  # the line number, and the cells


@dataclass(frozen=True)
class Table:
    """Cells as text. A column is named in any letter case, or by its place counted from 0."""

    source: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    decimal: Decimal | None
    usual_decimal: Decimal | None

    def __len__(self) -> int:
        return len(self.rows)

    def has(self, name: str) -> bool:
        return _key(name) in map(_key, self.header)

    def text(self, column: str | int) -> list[str]:
        index = self._index(column)
        return [row[index].strip() if index < len(row) else "" for row in self.rows]

    def numbers(self, column: str | int, *, blank_ok: bool = False) -> Array:
        """Finite numbers; with `blank_ok`, NaN for an empty cell or NA."""
        cells = self.text(column)
        others = (cell for row in self.rows for cell in row)
        mark = self.decimal or decimal_mark(cells, others, self.usual_decimal)
        if mark is None:
            row = next(i for i, cell in enumerate(cells) if "," in cell or "." in cell)
            raise self.error(row, column, "is ambiguous: give the decimal mark with --decimal")
        values = to_numbers(cells, mark)
        for row in np.flatnonzero(~np.isfinite(values)).tolist():
            if not (blank_ok and _key(cells[row]) in {"", "na", "n/a", "nan", "#n/a", "-"}):
                raise self.error(row, column, "is not a number")
        return values

    def flags(self, column: str | int, *, blank_ok: bool = False) -> Array:
        """1 for a hit, yes or true, and 0 for the opposite; with `blank_ok`, NaN if empty."""
        words = [re.sub(r"[.,]0+$", "", _key(cell)) for cell in self.text(column)]
        for row, word in enumerate(words):
            if word not in _YES | _NO and (word or not blank_ok):
                raise self.error(row, column, "is neither 1 (or hit, yes) nor 0 (or miss, no)")
        return np.array([word in _YES if word else np.nan for word in words], float)

    def error(self, row: int, column: str | int, problem: str) -> InputError:
        name = column if isinstance(column, str) else column + 1
        cell = self.text(column)[row]
        shown = repr(cell[:40]) if cell else "the empty cell"
        return InputError(
            f"{self.source}: line {self.lines[row]}, column {name}: {shown} {problem}"
        )

    def _index(self, column: str | int) -> int:
        if isinstance(column, int):
            return column
        places = [i for i, name in enumerate(self.header) if _key(name) == _key(column)]
        exact = [i for i in places if self.header[i] == column]
        if len(places) == 1 or len(exact) == 1:
            return (exact or places)[0]
        problem = "more than one column" if places else "no column"
        raise InputError(f"{self.source}: {problem} is named {column!r}: it has {self.header[:20]}")


def read_table(
    path: Path, *required: str, sheet: str | None = None, decimal: Decimal | None = None
) -> Table:
    """The header is the first row with all `required` names; titles and empty rows are skipped.

    With no names, the table starts at the first run of numbers, under a header if there is one.
    """
    with parsing(path, "a table"):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"larger than the limit of {MAX_BYTES} bytes for a table")
        if path.suffix.lower() in _WORKBOOKS:
            rows, delimiter = _sheet_rows(path, required, sheet), None
        else:
            text = _decode(path)
            delimiter = max(_DELIMITERS, key=lambda d: _merit(_head(_split(text, d)), required))
            rows = list(_split(text, delimiter))
        header, body = _header_and_body(rows, required)
    # Where semicolons separate the cells, 1.234 is as often a thousand as a fraction.
    usual: Decimal | None = None if delimiter == ";" else "."
    cells, lines = [cells for _, cells in body], [line for line, _ in body]
    return Table(str(path), header, cells, lines, decimal, usual)


def _key(name: str) -> str:
    return " ".join(name.strip("#\"' \t").casefold().split())


def _decode(path: Path) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(
        path.read_bytes(), threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if match is None or "\0" in str(match):
        raise InputError("not a text table or a spreadsheet")
    return str(match)


def _split(text: str, delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))


def _head(rows: Iterator[_Row]) -> list[_Row]:
    return [row for _, row in zip(range(_HEAD), rows, strict=False)]


def _sheet_rows(path: Path, required: Sequence[str], wanted: str | None) -> list[_Row]:
    from python_calamine import CalamineWorkbook

    book, sheets = CalamineWorkbook.from_path(path), {}
    for name in book.sheet_names:
        if wanted is None or _key(name) == _key(wanted):
            cells = book.get_sheet_by_name(name, load_merged_cells=False)
            grid = cells.to_python(skip_empty_area=False)
            rows = [(line, [_cell_text(cell) for cell in row]) for line, row in enumerate(grid, 1)]
            sheets[name] = [row for row in rows if any(map(str.strip, row[1]))]
    if not sheets:
        raise InputError(f"no sheet is named {wanted!r}: it has {book.sheet_names}")
    fitting = [
        name for name, rows in sheets.items() if rows and _named_in(rows, required) == len(required)
    ]
    if len(fitting) > 1:
        raise InputError(f"the sheets {fitting} all fit: choose one with --sheet")
    return max(sheets.values(), key=lambda rows: _merit(rows[:_HEAD], required))


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _names_in(cells: list[str], required: Sequence[str]) -> int:
    keys = set(map(_key, cells))
    return sum(_key(name) in keys for name in required)


def _named_in(rows: list[_Row], required: Sequence[str]) -> int:
    return max((_names_in(cells, required) for _, cells in rows[:_HEAD]), default=0)


def _merit(rows: list[_Row], required: Sequence[str]) -> tuple[int, float, int]:
    """The right way to split finds the names, and leaves cells that are numbers."""
    cells = [cell for _, row in rows[len(rows) // 2 :] for cell in row if cell.strip()]
    numeric = sum(map(looks_numeric, cells)) / max(len(cells), 1)
    titled = (
        rows and not any(map(looks_numeric, rows[0][1])) and len(rows[0][1]) == len(rows[-1][1])
    )
    return _named_in(rows, required), numeric, bool(titled)


def _header_and_body(rows: list[_Row], required: Sequence[str]) -> tuple[list[str], list[_Row]]:
    if not rows:
        raise InputError("the table is empty")
    start = _named_header(rows, required) + 1 if required else _first_data_row(rows)
    header = [name.strip() for name in rows[start - 1][1]] if start else []
    body = [row for row in rows[start:] if not _is_remark(row[1], header)]
    if not body:
        raise InputError("the table has a header but no rows")
    if not required and len(header) < _filled(body[0][1]):
        header = []  # a title, not a header
    for line, cells in body:
        if header and _filled(cells) > len(header):
            raise InputError(
                f"line {line} has {_filled(cells)} cells under a header of {len(header)}: "
                "a comma inside a number needs quotes"
            )
    return header, body


def _filled(cells: list[str]) -> int:
    count = len(cells)
    while not cells[count - 1].strip():
        count -= 1
    return count


def _is_remark(cells: list[str], header: list[str]) -> bool:
    """A comment, or the header again where two exports were joined."""
    if cells[0].startswith("#") and not any(map(looks_numeric, cells[1:])):
        return True
    return bool(header) and cells[0].strip() == header[0] and [c.strip() for c in cells] == header


def _named_header(rows: list[_Row], required: Sequence[str]) -> int:
    found = [_names_in(cells, required) for _, cells in rows[:_HEAD]]
    best = int(np.argmax(found)) if any(found) else max(_first_data_row(rows) - 1, 0)
    if missing := [name for name in required if not _names_in(rows[best][1], [name])]:
        line, cells = rows[best]
        raise InputError(f"no column is named {missing[0]!r}: line {line} has {cells[:20]}")
    return best


def _first_data_row(rows: list[_Row]) -> int:
    """The first row with a number in the first place where most rows have one."""
    patterns = [
        frozenset(i for i, cell in enumerate(cells) if looks_numeric(cell))
        for _, cells in rows[:_HEAD]
    ]
    usual = Counter(patterns[len(patterns) // 2 :]).most_common(1)[0][0]
    if not usual:
        return 1
    return next(i for i, pattern in enumerate(patterns) if min(usual) in pattern)
