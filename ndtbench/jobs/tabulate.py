"""Compute a table that compares no methods, such as a calibration curve."""

from typing import Any

import pandas as pd

from ndtbench.layout import RESULTS
from ndtbench.parquet import Run, write_results
from ndtbench.plugins import call as call_named
from ndtbench.plugins import running
from ndtbench.seeds import generator


def main(run: Run, study: str, table: str, call: dict[str, Any], files: dict[str, str]) -> None:
    with running(f"table {table}"):
        rows = pd.DataFrame(call_named(call, files, generator(run.seed, study, table)))
    write_results(rows, RESULTS / study / "tables" / f"{table}.parquet", run)
