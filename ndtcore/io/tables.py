"""The one reader of users' tables: delimited text and spreadsheets, as people really save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, parsing
from ndtcore.io import workbooks
from ndtcore.io.headings import key, keys, unit_in
from ndtcore.io.layout import HEAD, Row, filled, header_and_body, names_found
from ndtcore.io.limits import check_bytes
from ndtcore.io.numbers import Decimal, decimal_mark, is_missing, looks_numeric, to_numbers
from ndtcore.io.text import read_text

MAX_BYTES = 200_000_000
_FEWEST_SUMMED = 8
_DELIMITERS = "\t;,| "
_YES = {"1", "hit", "h", "yes", "y", "true", "found", "detected"}
_NO = {"0", "miss", "m", "no", "n", "false", "missed", "not detected"}


@dataclass(frozen=True)
class Table:
    """Cells as text. A column is named in any spelling, or by its place counted from 0."""

    source: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    decimal: Decimal | None
    usual_decimal: Decimal | None

    def __len__(self) -> int:
        return len(self.rows)

    def has(self, name: str) -> bool:
        return any(key(name) in keys(heading) for heading in self.header)

    def unit(self, column: str) -> str | None:
        """From the column's name, or from a row of units under it."""
        return unit_in(self.header[self._index(column)]) or unit_in(column)

    def text(self, column: str | int) -> list[str]:
        """Cells that look alike are equal, whichever spaces and forms of accent they use."""
        return [normalize("NFC", " ".join(cell.split())) for cell in self._cells(column)]

    def numbers(self, column: str | int, *, blank_ok: bool = False) -> Array:
        """Finite numbers; with `blank_ok`, NaN for an empty cell or NA."""
        cells = self._cells(column)
        others = (cell for row in self.rows for cell in row)
        mark = self.decimal or decimal_mark(cells, others, self.usual_decimal)
        if mark is None:
            row = next(i for i, cell in enumerate(cells) if "," in cell or "." in cell)
            raise self.error(row, column, "is ambiguous: give the decimal mark with --decimal")
        values = to_numbers(cells, mark)
        for row in np.flatnonzero(~np.isfinite(values)).tolist():
            if not (blank_ok and is_missing(cells[row])):
                raise self.error(row, column, "is not a number")
        if _ends_in_its_sum(values[np.isfinite(values)]):
            raise self.error(len(self) - 1, column, "is the sum of its column: delete the totals")
        return values

    def flags(self, column: str | int, *, blank_ok: bool = False) -> Array:
        """1 for a hit, yes or true, and 0 for the opposite; with `blank_ok`, NaN if empty."""
        words = [re.sub(r"[.,]0+$", "", cell.strip("'").casefold()) for cell in self.text(column)]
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

    def _cells(self, column: str | int) -> list[str]:
        index = self._index(column)
        return [row[index].strip() if index < len(row) else "" for row in self.rows]

    def _index(self, column: str | int) -> int:
        if isinstance(column, int):
            return column
        places = [i for i, name in enumerate(self.header) if key(column) in keys(name)]
        alike = [i for i in places if key(self.header[i]) == key(column)]
        exact = [i for i in alike if self.header[i] == column]
        if len(closest := exact or alike or places) == 1:
            return closest[0]
        problem = "more than one column" if places else "no column"
        raise InputError(f"{self.source}: {problem} is named {column!r}: it has {self.header[:20]}")


def read_table(
    path: Path,
    *required: str,
    sheet: str | None = None,
    decimal: Decimal | None = None,
    empty_ok: bool = False,
) -> Table:
    """The header is the first row with all `required` names; titles and empty rows are skipped.

    With no names, the table starts at the first run of numbers, under a header if there is one.
    With `empty_ok`, a header need have no rows under it.
    """
    with parsing(path, "a table"):
        check_bytes(path.stat().st_size, MAX_BYTES, "a table")
        if path.suffix.lower() in workbooks.SUFFIXES:
            rows, delimiter = _sheet_rows(path, required, sheet), None
        else:
            text = read_text(path, "a text table or a spreadsheet")
            heads = {d: list(islice(_split(text, d), HEAD)) for d in _DELIMITERS}
            delimiter = max(heads, key=lambda d: _merit(heads[d], required))
            rows = list(_split(text, delimiter))
        header, body = header_and_body(rows, required)
        if not body and not empty_ok:
            raise InputError("the table has a header but no rows")
        if required and delimiter == " ":
            _check_aligned(header, body)
    # Where semicolons separate the cells, 1.234 is as often a thousand as a fraction.
    usual: Decimal | None = None if delimiter == ";" else "."
    cells, lines = [cells for _, cells in body], [line for line, _ in body]
    return Table(str(path), header, cells, lines, decimal, usual)


def _ends_in_its_sum(values: Array) -> bool:
    """As under a spreadsheet's AutoSum, which adds no label."""
    if len(values) < _FEWEST_SUMMED or not abs(values[-1]) > 2 * np.abs(values[:-1]).max():
        return False
    return bool(np.isclose(values[:-1].sum(), values[-1], rtol=2e-3, atol=0))


def _split(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))


def _check_aligned(header: list[str], body: list[Row]) -> None:
    """Between spaces, an empty cell or a name of two words would shift the columns."""
    for line, cells in body:
        if filled(cells) < filled(header):
            raise InputError(
                f"line {line} has {filled(cells)} cells under a header of {filled(header)}: "
                "where spaces separate cells, none may be empty or hold a space without quotes"
            )


def _sheet_rows(path: Path, required: Sequence[str], wanted: str | None) -> list[Row]:
    sheets = {
        name: [(line, cells) for line, cells in enumerate(grid, 1) if any(map(str.strip, cells))]
        for name, grid in workbooks.read_sheets(path, wanted).items()
    }
    merits = {name: _merit(rows[:HEAD], required) for name, rows in sheets.items()}
    fitting = [name for name, merit in merits.items() if sheets[name] and merit[0] == len(required)]
    if len(fitting) > 1:
        raise InputError(f"the sheets {fitting} all fit: choose one with --sheet")
    return sheets[max(merits, key=merits.__getitem__)]


def _merit(rows: list[Row], required: Sequence[str]) -> tuple[int, float, int]:
    """The right way to split finds the names, and leaves cells that are numbers."""
    cells = [cell for _, row in rows[len(rows) // 2 :] for cell in row if cell.strip()]
    numeric = sum(map(looks_numeric, cells)) / max(len(cells), 1)
    titled = (
        rows and not any(map(looks_numeric, rows[0][1])) and len(rows[0][1]) == len(rows[-1][1])
    )
    return max(names_found(rows, required), default=0), numeric, len(rows[0][1]) if titled else 0
