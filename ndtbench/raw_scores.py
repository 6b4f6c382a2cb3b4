"""Methods' results as a table: one row for each indication, part or profile."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ndtbench.contract import Result
from ndtcore.indications import Indications


def to_table(method: str, results: Mapping[int, Result]) -> pd.DataFrame:
    """A specimen with no indications has one row, whose score is null."""
    numbers = sorted(results)
    located = [r for r in map(results.get, numbers) if isinstance(r, Indications)]
    if not located:
        return pd.DataFrame(
            {"method": method, "specimen": numbers, "profile": [results[n] for n in numbers]}
        )
    axes = max(result.position.shape[1] for result in located)
    blank = Indications(np.full((1, axes), np.nan), np.full(1, np.nan))
    rows = [result if len(result.score) else blank for result in located]
    position = np.concatenate([result.position for result in rows])
    p_values = [np.full(len(r.score), np.nan) if r.p_value is None else r.p_value for r in rows]
    return pd.DataFrame(
        {
            "method": method,
            "specimen": np.repeat(numbers, [len(result.score) for result in rows]),
            "score": np.concatenate([result.score for result in rows]),
            "p_value": np.concatenate(p_values),
            **{f"position_{axis}": position[:, axis] for axis in range(axes)},
        }
    )
