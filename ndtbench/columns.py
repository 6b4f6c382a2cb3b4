"""The columns of the tables at the top of results/, and the rows of a study's own."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import pandas as pd

Rows: TypeAlias = Iterator[dict[str, Any]]

_SUMMARY = {
    **dict.fromkeys(["study", "condition", "method", "metric"], "str"),
    **dict.fromkeys(["estimate", "low", "high"], "float64"),
    "n": "int64",
}

COLUMNS: dict[str, dict[str, str]] = {
    "summary": _SUMMARY,
    "differences": _SUMMARY | {"versus": "str"},
    "claims": dict.fromkeys(["paper", "claim", "published", "measured", "verdict"], "str"),
    "speed": {
        **dict.fromkeys(["task", "size", "peer"], "str"),
        **dict.fromkeys(["seconds", "peer_seconds", "ratio"], "float64"),
    },
}


def table_of(name: str, rows: Iterable[tuple[object, ...]]) -> pd.DataFrame:
    """The columns have their types even if there are no rows."""
    return pd.DataFrame(list(rows), columns=list(COLUMNS[name])).astype(COLUMNS[name])
