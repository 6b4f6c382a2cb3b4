"""The work behind `ndtbench mfl train` and `ndtbench mfl estimate`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ndtbench.figures.style import journal_style, save
from ndtbench.mfl.command_figures import profile_figure, validation_figure
from ndtbench.outputs import replacing, staged
from ndtbench.parquet import write_results
from ndtbench.terminal import progress
from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming
from ndtcore.io.flux import FluxRecord, Layout, read_flux
from ndtcore.mfl.intervals import defect_peaks
from ndtcore.mfl.mapa import TABLE_1
from ndtcore.mfl.model import (
    ZERO_ERROR,
    Method,
    Model,
    Training,
    check_spacing,
    find_defects,
    train_model,
)
from ndtcore.mfl.model_files import read_model, write_model
from ndtcore.mfl.streams import estimate_stream

_CHUNK = 100_000
_MEDIAN_SCATTER = 0.05  # of the mean training peak: defects alone move a record's median so far
_FAINT = 0.01  # of the range of the training signal
_DEFECT_COLUMNS = {"file": "str", "record": "str"} | dict.fromkeys(
    ["start_mm", "end_mm", "peak_mm", "low_mm", "high_mm"], "float"
)


@dataclass(frozen=True)
class Report:
    """`table` is validation.parquet after training, and defects.parquet after estimating."""

    table: pd.DataFrame
    warnings: list[str]


def train_files(
    files: Sequence[Path | str],
    *,
    out: Path | str,
    model: Path | str | None = None,
    layout: Layout | None = None,
    depth: str = "depth_mm",
    method: Method = "kernel_ridge",
    mu: float | None = None,
    gamma: float | None = None,
    zero_error: float = ZERO_ERROR,
) -> Report:
    """Write the model, validation.parquet and the figure."""
    if method != "mapa" and (mu, gamma) != (None, None):
        raise InputError("--mu and --gamma go with --method mapa")
    settings = replace(
        TABLE_1,
        mu=TABLE_1.mu if mu is None else mu,
        gamma=TABLE_1.gamma if gamma is None else gamma,
    )
    records = _read(files, layout or Layout(), depth)
    for record in records:
        with blaming(record.source):
            check_spacing(record.spacing, records[0].spacing, f"those of {records[0].source}")
    signals, depths = [r.signal for r in records], [np.asarray(r.depth) for r in records]
    spacing = float(np.median([record.spacing for record in records]))
    with blaming(files[0] if len(files) == 1 else f"{files[0]} and {len(files) - 1} more"):
        (training,) = (
            train_model(
                signals,
                depths,
                spacing=spacing,
                method=method,
                settings=settings,
                zero_error=zero_error,
            )
            for _ in progress([method], "Training")
        )
    table = _validation(training, method)
    with staged(Path(out)) as scratch, journal_style():
        write_results(table, scratch / "validation.parquet")
        save(validation_figure(training), scratch / "validation")
        with replacing(Path(model) if model else scratch / "model.npz") as file:
            write_model(training.model, file)
    return Report(table, list(_training_warnings(table.iloc[0])))


def estimate_files(
    files: Sequence[Path | str],
    model: Path | str,
    *,
    out: Path | str,
    layout: Layout | None = None,
    least_depth_mm: float | None = None,
) -> Report:
    """Write profile.parquet, defects.parquet with the deepest first, and the figure."""
    trained, layout = read_model(model), layout or Layout()
    least = trained.interval.typical / 10 if least_depth_mm is None else least_depth_mm * 1e-3
    if not least > 0:
        raise InputError("--least-depth-mm must be above 0")
    if trained.components != 1 + bool(layout.normal):
        advice = "leave out --normal" if layout.normal else "name the second with --normal"
        raise InputError(f"{model}: it takes {trained.components} field component(s): {advice}")
    records = _read(files, layout, None)
    estimates = [(r, _estimate(trained, r)) for r in progress(records, "Estimating")]
    defects = _defects(trained, estimates, least)
    profile = pd.concat(_profile(trained, *estimate) for estimate in estimates)
    with staged(Path(out)) as scratch, journal_style():
        write_results(profile, scratch / "profile.parquet")
        write_results(defects, scratch / "defects.parquet")
        deepest = max(estimates, key=lambda estimate: estimate[1].max())
        save(profile_figure(trained, *deepest, least=least), scratch / "profile")
    return Report(defects, list(_signal_warnings(trained, records)))


def _read(files: Sequence[Path | str], layout: Layout, depth: str | None) -> list[FluxRecord]:
    if not files:
        raise InputError("no files were given")
    tables = (read_flux(Path(file), layout, depth=depth) for file in progress(files, "Reading"))
    records = [record for table in tables for record in table]
    for record in records if layout.spacing_mm else ():
        with blaming(record.source):
            check_spacing(record.spacing, 1e-3 * (layout.spacing_mm or 0), "--spacing-mm says")
    return records


def _validation(training: Training, method: str) -> pd.DataFrame:
    records, interval = training.records, training.model.interval
    true, estimated = (defect_peaks(records, d) for d in (records.depth, training.held_out))
    row = {
        "method": method,
        "defects": len(true),
        "spacing_mm": 1e3 * training.model.spacing,
        "rmse_mm": 1e3 * records.rmse(training.held_out),
        "rmse_of_zero_mm": 1e3 * records.rmse(np.zeros(1)),
        "peak_error_mm": 1e3 * np.abs(estimated - true).mean(),
        "peak_margin_mm": 1e3 * (interval.around(true.mean())[1] - true.mean()),
    }
    return pd.DataFrame([row])


def _training_warnings(row: "pd.Series[float]") -> Iterator[str]:
    if not row["rmse_mm"] < row["rmse_of_zero_mm"] / 2:
        yield "on held-out defects the error is over half that of predicting no metal loss at all"
    if np.isinf(row["peak_margin_mm"]):
        yield "with fewer than 9 defects to train on, peak depths get no upper bound"


def _estimate(model: Model, record: FluxRecord) -> Array:
    chunks = np.split(record.signal, range(_CHUNK, len(record.position), _CHUNK), axis=1)
    with blaming(record.source):
        check_spacing(record.spacing, model.spacing)
        depths = np.concatenate(list(estimate_stream(model, chunks)))
        if not np.isfinite(depths).all():
            raise InputError("the signal is so far beyond the training signal that it overflows")
        return depths


def _profile(model: Model, record: FluxRecord, depths: Array) -> pd.DataFrame:
    names = {"file": record.file, "record": record.name}
    lengths = {"position_mm": 1e3 * record.position, "depth_mm": 1e3 * depths}
    return pd.DataFrame(names | lengths).assign(
        beyond_training=model.beyond_training(record.signal)
    )


def _defects(model: Model, estimates: list[tuple[FluxRecord, Array]], least: float) -> pd.DataFrame:
    rows = []
    for record, depths in estimates:
        for defect in find_defects(model, record.signal, depths, least=least):
            start, end = record.position[[defect.first, defect.end - 1]]
            lengths = 1e3 * np.array([start, end, defect.peak, defect.low, defect.high])
            rows.append((record.file, record.name, *lengths, defect.beyond_training))
    columns = _DEFECT_COLUMNS | {"beyond_training": "bool"}
    table = pd.DataFrame(rows, columns=list(columns)).astype(columns)
    order = ["beyond_training", "peak_mm"]
    return table.sort_values(order, ascending=False, kind="stable", ignore_index=True)


def _signal_warnings(model: Model, records: Sequence[FluxRecord]) -> Iterator[str]:
    def drifted(record: FluxRecord) -> bool:
        level = np.median(record.signal, axis=1, keepdims=True)
        borne = max(model.zero_error, _MEDIAN_SCATTER) * model.estimator.scale
        return bool(np.abs(level - model.baseline).max() > borne)

    for problem, affected in {
        "the signal goes beyond that in training, and there its depths mean nothing": [
            record for record in records if model.beyond_training(record.signal).any()
        ],
        "the signal's median is far from that of sound wall in training: check its zero": list(
            filter(drifted, records)
        ),
        "the signal is nearly flat: unless the wall is sound, check its unit": [
            record
            for record in records
            if np.ptp(record.signal[0]) < _FAINT * np.ptp(model.extremes[:, 0])
        ],
    }.items():
        if affected:
            others = f" and {len(affected) - 1} more" if len(affected) > 1 else ""
            yield f"{affected[0].source}{others}: {problem}"
