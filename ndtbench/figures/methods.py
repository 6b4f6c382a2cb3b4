"""How a study's methods and conditions are told apart, alike in all its panels."""

from typing import Any

from ndtbench.figures.style import PALETTE, plain
from ndtbench.results import StudyResults

_GREY = "0.55"
_DASHES = "-", (0, (5, 1.5)), (0, (3, 1, 1, 1))
_DOTS = ":", (0, (1, 4)), (0, (1, 1, 1, 4)), (0, (3, 3))
_MARKERS, _FLOOR_MARKERS = "o^v", "xs+D"


def line_style(results: StudyResults, name: str) -> dict[str, Any]:
    """Floors are grey and the oracle is black. Where colours repeat, the dashes differ."""
    colour, turn = _colour(results, name)
    dashes = _DASHES if name in results.colours else _DOTS
    return {"color": colour, "linestyle": dashes[turn % len(dashes)], "label": plain(name)}


def point_style(results: StudyResults, name: str) -> dict[str, Any]:
    """In the same colours, with markers in place of dashes."""
    colour, turn = _colour(results, name)
    markers = _FLOOR_MARKERS if colour == _GREY else _MARKERS
    marker = markers[turn % len(markers)]
    return {"color": colour, "marker": marker, "linestyle": "none", "label": plain(name)}


def _colour(results: StudyResults, name: str) -> tuple[str, int]:
    """And how many methods had it before."""
    if name in results.colours:
        turn, place = divmod(results.colours[name], len(PALETTE))
        return PALETTE[place], turn
    kinds = {n: method.kind for n, method in results.study.methods.items()}
    if kinds.get(name) == "oracle":
        return "black", 0
    floors = [n for n, kind in kinds.items() if kind == "floor"]
    return _GREY, [*floors, name].index(name)


def condition_title(results: StudyResults, condition: str) -> str:
    """A study with no conditions of its own has nothing to tell apart."""
    return "" if list(results.study.conditions) == ["default"] else condition
