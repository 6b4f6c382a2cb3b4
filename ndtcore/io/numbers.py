"""Numbers as people write them: with a decimal point or comma, and perhaps grouped in threes."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array

Decimal: TypeAlias = Literal[".", ","]


def _spelling(mark: str, other: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{other} '\u2019\u00a0\u202f]\d{{3}})+)"
    digits = rf"({whole}([{mark}]\d*)?|[{mark}]\d+)"
    return re.compile(rf"\s*[-+\u2212]?{digits}([eE][-+]?\d+)?\s*", re.ASCII)


_SPELLINGS: dict[Decimal, re.Pattern[str]] = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_START = re.compile(r"\W*\d")


def looks_numeric(cell: str) -> bool:
    return any(spelling.fullmatch(cell) for spelling in _SPELLINGS.values())


def starts_numeric(cell: str) -> bool:
    """True also of a number that is damaged, or has a unit after it."""
    return bool(_START.match(cell))


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in {"", "na", "n/a", "nan", "#n/a", "-"}


def decimal_mark(column: list[str], table: Iterable[str], usual: Decimal | None) -> Decimal | None:
    """The mark that a cell proves, in the column or else in the table. None if it is in doubt.

    1.234 proves nothing, and is read as `usual` has it. 1,234 is always in doubt.
    """
    marked = [cell for cell in column if "," in cell or "." in cell]
    if not any(map(looks_numeric, marked)):
        return "."
    for cell in chain(marked, table):
        fits = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(cell)]
        if len(fits) == 1:
            return fits[0]
    return None if any("," in cell for cell in marked) else usual


def to_numbers(cells: list[str], mark: Decimal) -> Array:
    """NaN where a cell is not a number in that spelling."""
    grouping = ("," if mark == "." else ".") + " '\u2019\u00a0\u202f"
    plain = str.maketrans({mark: ".", "\u2212": "-"} | dict.fromkeys(grouping))
    fits = _SPELLINGS[mark].fullmatch
    return np.array([float(cell.translate(plain)) if fits(cell) else np.nan for cell in cells])
