"""The work behind `ndtbench pod`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ndtbench.figures.style import journal_style, plain, save
from ndtbench.outputs import staged
from ndtbench.parquet import write_results
from ndtbench.pod.command_figures import PODS, pod_figure
from ndtcore.errors import InputError, blaming
from ndtcore.io.numbers import Decimal
from ndtcore.io.tables import read_table
from ndtcore.stats.pod import fit_pod
from ndtcore.stats.pod_bounds import size_bounds
from ndtcore.stats.pod_data import Link, Readings, hit_miss, signal_response


def read_readings(
    file: Path | str,
    *,
    size: str,
    hit: Sequence[str] = (),
    response: Sequence[str] = (),
    threshold: float | None = None,
    floor: float = -np.inf,
    ceiling: float = np.inf,
    flaw: str | None = None,
    link: Link = "logit",
    log_size: bool = True,
    log_response: bool = False,
    sheet: str | None = None,
    decimal: Decimal | None = None,
) -> Readings:
    """Several `hit` or `response` columns are repeated readings, which may have gaps."""
    if bool(hit) == bool(response) or bool(response) != (threshold is not None):
        raise InputError("give either --hit, or --response with --threshold")
    if hit and (log_response or np.isfinite([floor, ceiling]).any()):
        raise InputError("--floor, --ceiling and --log-response go with --response, not --hit")
    columns = list(dict.fromkeys(hit or response))
    table = read_table(
        Path(file), size, *columns, *filter(None, [flaw]), sheet=sheet, decimal=decimal
    )
    sizes = table.numbers(size)
    for row in np.flatnonzero(sizes <= 0 if log_size else sizes < 0).tolist():
        raise table.error(row, size, "is not above 0")
    names = np.array(table.text(flaw)) if flaw else np.arange(len(table))
    for row in np.flatnonzero(names == "").tolist() if flaw else ():
        raise table.error(row, str(flaw), "names no flaw")
    read = table.flags if hit else table.numbers
    values = np.column_stack([read(column, blank_ok=len(columns) > 1) for column in columns])
    rows, _ = taken = np.nonzero(np.isfinite(values))
    with blaming(file):
        if threshold is None:
            return hit_miss(
                sizes[rows], values[taken], flaw=names[rows], link=link, log_size=log_size
            )
        scales = {"log_size": log_size, "log_response": log_response}
        return signal_response(
            sizes[rows],
            values[taken],
            threshold,
            flaw=names[rows],
            floor=floor,
            ceiling=ceiling,
            **scales,
        )


def write_pod(
    readings: Readings, *, out: Path | str, handbook: bool = False, size_label: str = "Size"
) -> pd.DataFrame:
    """Write pod.parquet, whose one row is returned, and the figure."""
    fit = fit_pod(readings)
    bounds = size_bounds(fit, list(PODS), handbook=handbook)
    a90_95 = bounds[PODS == 0.9][0]
    unbounded = fit.status == "ok" and not np.isfinite(a90_95)
    row = {
        "a50": fit.size_at(0.5),
        "a90": fit.size_at(0.9),
        "a90_95": np.nan if unbounded else a90_95,
        "status": "the data set no upper bound on a90" if unbounded else fit.status,
        "flaws": readings.flaws,
        "readings": len(readings.x),
        "bound": "handbook" if handbook else "calibrated",
    }
    table = pd.DataFrame([row])
    with staged(Path(out)) as scratch, journal_style():
        write_results(table, scratch / "pod.parquet")
        save(pod_figure(fit, bounds, plain(size_label)), scratch / "pod")
    return table
