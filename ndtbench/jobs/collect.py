"""Join the studies' tables."""

from pathlib import Path

import pandas as pd

from ndtbench.columns import table_of
from ndtbench.layout import RESULTS
from ndtbench.parquet import Run, read_results, write_results


def main(run: Run, parts: dict[str, list[str]]) -> None:
    for name, files in parts.items():
        table = pd.concat([table_of(name, []), *(read_results(Path(file)) for file in files)])
        write_results(table, RESULTS / f"{name}.parquet", run)
