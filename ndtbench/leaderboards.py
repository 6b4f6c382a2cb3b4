"""A study's summary laid out for reading, for the report and for LaTeX alike."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ndtbench.claims import describe, number
from ndtbench.results import StudyResults
from ndtcore.stats.resampling import Interval

_MOST_ROWS = 60  # a longer table is data for a figure, not for reading


@dataclass(frozen=True)
class Board:
    """Plain text. The first `labels` columns say what a row is."""

    name: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1


def leaderboard(results: StudyResults, condition: str) -> Board:
    """Best first by the study's first metric, with the paired difference from the best method."""
    study, first = results.study, results.metrics[0]
    own = results.summary[results.summary["condition"] == condition]
    cells = {
        (row["method"], row["metric"]): Interval(row["estimate"], row["low"], row["high"])
        for row in own.to_dict("records")
    }
    missing, sign = Interval(np.nan), {"higher": -1, "lower": 1, None: 0}[first.better]
    methods = sorted(
        study.methods_in(condition),
        key=lambda m: np.nan_to_num(
            sign * cells.get((m, first.name), missing).estimate, nan=np.inf
        ),
    )
    header = ["Method", "Kind", *(metric.label for metric in results.metrics)]
    rows = [
        [
            m,
            study.methods[m].kind,
            *(describe(cells.get((m, k.name), missing)) for k in results.metrics),
        ]
        for m in methods
    ]
    rivals = [
        m for m in methods if study.methods[m].kind != "oracle" and m in (study.versus or methods)
    ]
    gaps = (
        [results.difference(condition, m, rivals[0], first.name) for m in methods] if rivals else []
    )
    if any(np.isfinite(gap.estimate) for gap in gaps):
        header.append(f"{first.name} minus that of {rivals[0]}")
        rows = [[*row, describe(gap)] for row, gap in zip(rows, gaps, strict=True)]
    return Board(condition, header, rows, labels=2)


def leaderboards(results: StudyResults) -> list[Board]:
    conditions = results.study.conditions if results.study.methods else {}
    return [leaderboard(results, condition) for condition in conditions]


def short_tables(results: StudyResults) -> list[Board]:
    tables = {name: results.table(name) for name in results.study.tables}
    return [_board(name, table) for name, table in tables.items() if len(table) <= _MOST_ROWS]


def _board(name: str, table: pd.DataFrame) -> Board:
    rows = [[_cell(value) for value in row] for row in table.itertuples(index=False)]
    return Board(name, list(map(str, table.columns)), rows)


def _cell(value: object) -> str:
    return number(value, digits=4) if isinstance(value, float) else str(value)
