"""Tables for a manuscript. They need only the booktabs package."""

import re
import textwrap

from pylatexenc.latexencode import unicode_to_latex

from ndtbench.leaderboards import Board, leaderboards, short_tables
from ndtbench.results import StudyResults


def study_tables(results: StudyResults) -> dict[str, str]:
    return {
        **{f"leaderboard_{board.name}": tabular(board) for board in leaderboards(results)},
        **{f"table_{board.name}": tabular(board) for board in short_tables(results)},
    }


def tabular(board: Board) -> str:
    alignment = "l" * board.labels + "r" * (len(board.header) - board.labels)
    # Headers are wrapped, and an interval goes under its estimate, so that a table fits a page.
    header = [textwrap.wrap(label, 14, break_long_words=False) for label in board.header]
    rows = [[re.split(r" (?=\[[-\dn])", cell) for cell in row] for row in board.rows]
    lines = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _line(header, alignment),
        r"\midrule",
        *(_line(row, alignment) for row in rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _line(cells: list[list[str]], alignment: str) -> str:
    return " & ".join(map(_stacked, cells, alignment)) + r" \\"


def _stacked(parts: list[str], side: str) -> str:
    body = r"\\".join(map(_escaped, parts))
    return (
        body
        if len(parts) < 2
        else rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{body}\end{{tabular}}"
    )


def _escaped(text: str) -> str:
    """In braces, lest a leading [ or * be read as an option of the line break before it."""
    plain: str = unicode_to_latex(
        " ".join(text.split()), unknown_char_policy="unihex", unknown_char_warning=False
    )
    return "{" + plain.replace("|", r"\textbar{}") + "}"
