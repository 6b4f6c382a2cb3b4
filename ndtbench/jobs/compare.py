"""Compare a run with the snapshot in results/reference/."""

import numpy as np
import pandas as pd

from ndtbench.layout import RESULTS
from ndtbench.locations import REFERENCE
from ndtbench.parquet import Run, read_results, write_results

_KEYS = ["study", "condition", "method", "metric"]
_VALUES = ["estimate", "low", "high"]
_ROUNDING = 1e-6


def compare_summaries(new: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """A row has `moved` if its two intervals do not meet, and `differs` if either has none."""
    ran = reference[reference["study"].isin(new["study"])]
    both = new.merge(ran, "outer", _KEYS, suffixes=("", "_reference"), indicator=True)
    ours, theirs = (
        both[[f"{name}{side}" for name in _VALUES]].to_numpy().T for side in ("", "_reference")
    )
    statuses = {
        "new": both["_merge"] == "left_only",
        "missing": both["_merge"] == "right_only",
        "same": np.isclose(ours[0], theirs[0], _ROUNDING, 0, equal_nan=True),
        "moved": (ours[1] > theirs[2]) | (ours[2] < theirs[1]),
        "consistent": (ours[1] <= theirs[2]) & (ours[2] >= theirs[1]),
    }
    status = np.select(list(statuses.values()), list(statuses), "differs")
    return both.drop(columns=["_merge", "n", "n_reference"]).assign(status=status)


def changed_verdicts(new: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    both = new.merge(reference, on=["paper", "claim", "published"], suffixes=("", "_reference"))
    return both[both["verdict"] != both["verdict_reference"]]


def main(run: Run) -> None:
    summaries, claims = (
        [read_results(folder / f"{table}.parquet") for folder in (RESULTS, REFERENCE)]
        for table in ("summary", "claims")
    )
    table, changed = compare_summaries(*summaries), changed_verdicts(*claims)
    write_results(table, RESULTS / "comparison.parquet", run)
    counts = ", ".join(f"{n} {status}" for status, n in table["status"].value_counts().items())
    print(f"Against the reference: {counts or 'no rows'}; {len(changed)} verdicts changed.")
    for row in changed.to_dict("records"):
        print("{paper}: {claim}: {verdict}; was {verdict_reference}".format_map(row))
