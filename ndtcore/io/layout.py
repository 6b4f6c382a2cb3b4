"""Which rows of a table are titles, its header, its units, remarks and data."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from ndtcore.errors import InputError
from ndtcore.io.headings import is_unit, key, keys, unit_in, with_unit, words
from ndtcore.io.numbers import is_missing, looks_numeric, starts_numeric

HEAD = 200  # rows in which the header must lie
_FORMULA_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_RULE = re.compile(r"[-=_:+| ]*[-=_]{3}[-=_:+| ]*")
_TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|mean|average|avg)\W*")
_STATISTIC = re.compile(r"(median|sd|std|st(d|\.)? ?dev|(min|max)(imum)?|count|n)\W*")
_WORD = re.compile(r"[^\W\d_]{2}")
Row: TypeAlias = tuple[int, list[str]]  # the line number, and the cells


def header_and_body(rows: list[Row], required: Sequence[str]) -> tuple[list[str], list[Row]]:
    """The header holds the units of a row under it. It is empty if the table has none."""
    rows = [row for row in rows[:HEAD] if not _is_rule(row[1])] + rows[HEAD:]
    if not rows:
        raise InputError("the table is empty")
    place = _named_header(rows, required) if required else _unnamed_header(rows)
    header, start = ([], _first_data_row(rows)) if place is None else _header_at(rows, place)
    heads = [] if place is None else [[c.strip() for c in cells] for _, cells in rows[place:start]]
    body = [row for row in rows[start:] if not _is_remark(row[1], heads)]
    del body[_summary_start(body) :]
    if header[:1] == ["#"] and all(len(cells) < len(header) for _, cells in body):
        header = header[1:]  # the mark of a comment, as NumPy writes it
    for line, cells in body:
        if header and len(cells) > len(header) and filled(cells) > len(header):
            raise InputError(
                f"line {line} has {filled(cells)} cells under a header of {len(header)}: "
                "a comma inside a number needs quotes"
            )
    return header, body


def names_found(rows: list[Row], required: Sequence[str]) -> list[int]:
    """For each row that could be the header, how many of the names it has."""
    places = range(min(len(rows), HEAD) if required else 0)
    return [len(required) - len(_lacking(_names_at(rows, place), required)) for place in places]


def filled(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return max((count for count, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _lacking(header: list[str], required: Sequence[str]) -> list[str]:
    known = set().union(*(keys(name) for name in header if name))
    return [name for name in required if key(name) not in known]


def _names_at(rows: list[Row], place: int) -> list[str]:
    names = [name.strip() for name in rows[place][1]]
    units = _units_under(rows, place) or [""] * len(names)
    return [with_unit(name, unit) or name for name, unit in zip(names, units, strict=True)]


def _header_at(rows: list[Row], place: int) -> tuple[list[str], int]:
    """The names, and the place of the row after them and their units."""
    units = _units_under(rows, place)
    for name, unit in zip(rows[place][1], units, strict=False):
        if with_unit(name.strip(), unit) is None:
            raise InputError(
                f"line {rows[place + 1][0]}: the unit {unit[:40]!r} contradicts the name of "
                f"its column, {name.strip()[:40]!r}"
            )
    return _names_at(rows, place), place + 1 + bool(units)


def _units_under(rows: list[Row], place: int) -> list[str]:
    """One for each name, or none if the next row is not one of units."""
    names, cells = rows[place][1], rows[place + 1][1] if place + 1 < len(rows) else []
    if any(map(starts_numeric, cells)) or filled(cells) > len(names):
        return []
    units = [cell.strip() for cell in cells + [""] * len(names)][: len(names)]
    pairs = [(name, unit) for name, unit in zip(names, units, strict=True) if name.strip()]
    known = [unit for _, unit in pairs if is_unit(unit)]
    # One letter alone is as likely to be data: `m` for a miss, or flaw `A`.
    vouched = any(unit_in(name) and not _is_gap(unit) and words(unit) for name, unit in pairs)
    sure = vouched or any(len(unit) > 1 for unit in known) or len(known) == len(pairs) > 1
    return units if known and sure else []


def _is_rule(cells: list[str]) -> bool:
    return all(_RULE.fullmatch(cell[:200]) for cell in cells if cell.strip())


def _is_comment(cells: list[str]) -> bool:
    first = cells[0].strip()
    if not first.startswith("#") or _FORMULA_ERROR.fullmatch(first):
        return False
    cell_like = filled(cells) > 1 and not _WORD.search(first) and first != "#"
    return not (cell_like or looks_numeric(first[1:]) or any(map(looks_numeric, cells[1:])))


def _is_remark(cells: list[str], heads: list[list[str]]) -> bool:
    """A comment, or the header again where two exports were joined."""
    first = cells[0].strip()
    for head in heads:
        if first == head[0] and [cell.strip() for cell in cells] == head:
            return True
    if not first.startswith("#"):
        return False
    whole = bool(heads) and 1 < filled(cells) == len(heads[0]) and len(first.split()) == 1
    return _is_comment(cells) and not (whole and first != "#")


def _summary_start(body: list[Row]) -> int:
    """The place of any last rows of totals and other statistics. Each label is there just once."""
    labels: list[str] = []
    for _, cells in reversed(body):
        label = next(filter(None, map(str.strip, cells)))[:40].casefold()
        if label in labels:
            return len(body)
        if not (_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label)):
            break
        labels.append(label)
    return len(body) - len(labels) * any(map(_TOTAL.fullmatch, labels))


def _named_header(rows: list[Row], required: Sequence[str]) -> int:
    found = names_found(rows, required)
    best = found.index(max(found)) if any(found) else max(_first_data_row(rows) - 1, 0)
    header, _ = _header_at(rows, best)
    if lacking := _lacking(header, required):
        raise InputError(
            f"no column is named {lacking[0]!r}: line {rows[best][0]} has {header[:20]}"
        )
    return best


def _unnamed_header(rows: list[Row]) -> int | None:
    """The row over the first numbers, unless that is a title."""
    start = _first_data_row(rows)
    width = filled(rows[min(start, len(rows) - 1)][1])
    plain = [k for k in range(start) if not _is_comment(rows[k][1])]
    if plain and len(rows[plain[-1]][1]) >= width:
        above = plain
    else:  # the header may itself be written as a comment
        above = [k for k in range(start) if k in plain or len(rows[k][1]) >= width]
    if not above:
        return None
    place, (line, cells) = above[-1], rows[above[-1]]
    higher = rows[place - 1][1] if place else []
    if len(higher) >= width and _units_under(rows, place - 1):
        return place - 1
    under_names = filled(higher) == width and not any(map(starts_numeric, higher))
    hides_units = under_names and any(map(unit_in, higher)) and not any(map(unit_in, cells))
    if hides_units or _is_damaged_data(cells, width, under_names=under_names):
        raise InputError(
            f"line {line}, {cells[:20]}, is neither a header nor a whole row of numbers: "
            "mend it, or if it is a title, put a header under it"
        )
    return place if len(cells) >= width else None


def _is_damaged_data(cells: list[str], width: int, *, under_names: bool) -> bool:
    """Whether the row over the first numbers could be one of them. A title or header has words."""
    if cells[0].startswith("#") and _WORD.search(cells[0]) and not _FORMULA_ERROR.match(cells[0]):
        return False
    given = [cell.strip() for cell in cells if cell.strip()]
    numbers = [cell for cell in given if starts_numeric(cell) and not _WORD.search(cell)]
    counts = [[str(first + k) for k in range(len(numbers))] for first in (0, 1)]
    if numbers and numbers in counts and len(cells) >= width:  # channels can go by number
        return under_names or not (cells[0][:1].isalpha() or len(numbers) > 1)
    if numbers:
        return filled(cells) == width or len(numbers) == len(given) or under_names
    named = any(c.isalpha() for cell in given if not _is_gap(cell) for c in cell)
    return (under_names and len(cells) < width) or not named


def _is_gap(cell: str) -> bool:
    return is_missing(cell) or bool(_FORMULA_ERROR.fullmatch(cell))


def _first_data_row(rows: list[Row]) -> int:
    """The first row with a number in the first place where most rows have one."""
    patterns = [
        frozenset(i for i, cell in enumerate(cells) if looks_numeric(cell))
        for _, cells in rows[:HEAD]
    ]
    usual = Counter(patterns[len(patterns) // 2 :]).most_common(1)[0][0]
    if not usual:
        return 1
    return next(i for i, pattern in enumerate(patterns) if min(usual) in pattern)
