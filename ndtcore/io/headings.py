"""The names and units at the head of a table's columns, however they are spelt."""

import re
from unicodedata import normalize

METRES = {"um": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "in": 0.0254}
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0}
_OTHERS = {"nm", "mil", "ft", "px", "hz", "khz", "mhz", "db", "mv", "uv", "ma", "mt", "ut", "pa"}
_LETTERS = {"a", "v", "t", "g"}  # a unit in `Field (T)`, but not in `Channel A`
_UNITS = {*METRES, *SECONDS, *_OTHERS, *_LETTERS, "deg", "rad", "%", "count", "counts"}
_SPELT_OUT = {
    r"^milli": "m",
    r"^centi": "c",
    r"^micro(?!n)": "u",
    r"^nano": "n",
    r"^microns?$": "um",
    r"met(er|re)s?$": "m",
    r"sec(ond)?s?$": "s",
    r"volts?$": "v",
    r"tesla$": "t",
    r"^gauss$": "g",
    r"^inch(es)?$": "in",
}
_BRACKETED = re.compile(r"(.*?)\s*[(\[]([^()\[\]]*)[)\]]\s*")


def _folded(text: str) -> str:
    return normalize("NFKC", text).casefold().replace("\u03bc", "u")


def key(name: str) -> str:
    """The same for `position_mm`, `Position (mm)`, `POSITION / MM` and `PositionMm`."""
    return re.sub(r"""[\s_()\[\]/,:#"'\u200b\ufeff]|(?<=\w)[-.](?=[^\W\d])""", "", _folded(name))


def keys(heading: str) -> set[str]:
    """`Size (mm)` answers to `size_mm`, and to `size`."""
    parts = _BRACKETED.fullmatch(heading[:200])
    return {key(heading), key(parts[1])} if parts and parts[1] else {key(heading)}


def words(name: str) -> list[str]:
    """In lower case, with units as their symbols."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name)
    return [_symbol(word) for word in re.findall(r"[^\W\d_]+|%", _folded(spaced))]


def _symbol(word: str) -> str:
    short = word
    for spelling, symbol in _SPELT_OUT.items():
        short = re.sub(spelling, symbol, short)
    return short if short in _UNITS else word


def unit_in(name: str) -> str | None:
    """The unit in which a name ends."""
    *before, last = words(name) or [""]
    plausible = last not in _LETTERS or _BRACKETED.fullmatch(name)
    return last if before and last in _UNITS and plausible else None


def is_unit(cell: str) -> bool:
    """A unit that we know, or anything in brackets."""
    parts = _BRACKETED.fullmatch(cell[:200])
    return bool(parts and not parts[1]) or _symbol(key(cell)) in _UNITS


def with_unit(name: str, cell: str) -> str | None:
    """The name with the unit that stands under it. None if the name has another unit."""
    unit, own = cell.strip("()[] \t"), unit_in(name)
    if not words(unit):
        return name
    if own:
        # In `speed_m_s` over `m/s`, the unit is more than one word.
        return name if words(name)[-len(words(unit)) :] == words(unit) else None
    return f"{name} ({symbol if (symbol := _symbol(key(unit))) in METRES else unit})"
