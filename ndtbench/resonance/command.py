"""The work behind `ndtbench resonance`: from folders of recordings to a model and to verdicts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ndtbench.figures.style import journal_style, save
from ndtbench.outputs import replacing, staged
from ndtbench.parquet import write_results
from ndtbench.resonance.command_figures import scores_figure, template_figure
from ndtbench.resonance.folders import clipping_warnings, hear, training_set, training_warnings
from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming
from ndtcore.io.numbers import Decimal
from ndtcore.io.recordings import recording_files
from ndtcore.resonance.inspector import Inspector, load_inspector, save_inspector
from ndtcore.resonance.modal import Departure, train_modal
from ndtcore.resonance.onsets import onset_range

_AMPLE_TO_FIT = 19
_MOVED = 4.0  # standard deviations


@dataclass(frozen=True)
class Report:
    table: pd.DataFrame
    summary: str
    warnings: list[str]


def train_folder(
    folder: Path | str,
    model: Path | str,
    *,
    out: Path | str,
    pfa: float = 0.05,
    part_folders: bool = False,
    sheet: str | None = None,
    decimal: Decimal | None = None,
) -> Report:
    """Write the model, resonances.parquet and a figure of the good parts' spectrum."""
    folder, model = Path(folder), Path(model)
    if model.is_dir():
        raise InputError(f"{model}: the model needs the name of a file, and this is a folder")
    heard = training_set(recording_files(folder), sheet, decimal)
    signals = [each.recording.signal for each in heard]
    names = [each.path.relative_to(folder).parts for each in heard]
    parts = np.array(["/".join(name[:1] if part_folders else name) for name in names])
    with blaming(folder):
        fitted = train_modal(signals, parts, np.random.default_rng(0), pfa=pfa)
    inspector = Inspector(
        fitted, heard[0].recording.rate, len(signals[0]), pfa, onset_range(signals)
    )
    table = pd.DataFrame({"frequency_hz": inspector.frequencies, "width_hz": inspector.widths})
    with replacing(model) as model_scratch, staged(Path(out)) as scratch, journal_style():
        save_inspector(model_scratch, inspector)
        write_results(table, scratch / "resonances.parquet")
        save(template_figure(inspector), scratch / "resonances")
    aside = len(fitted.calibration)
    used = len(set(parts)) - aside
    summary = f"{len(table)} resonances from {used} parts; {aside} more set the threshold"
    warnings = training_warnings(inspector, heard)
    if used < _AMPLE_TO_FIT:
        warnings.append(f"only {used} parts were left to fit: add parts, or raise --pfa")
    return Report(table, summary, warnings)


def score_folder(
    folder: Path | str,
    model: Path | str,
    *,
    out: Path | str,
    sheet: str | None = None,
    decimal: Decimal | None = None,
) -> Report:
    """Write scores.parquet, changes.parquet and a figure."""
    folder, inspector = Path(folder), load_inspector(Path(model))
    rows, changes = [], []
    for each in hear(recording_files(folder), sheet, decimal):
        with blaming(each.path):
            departure = inspector.inspect(each.recording)
        name = each.path.name if each.path == folder else each.path.relative_to(folder).as_posix()
        changes.append(_changes(inspector, departure).assign(file=name))
        verdict = _verdict(inspector, departure) | {"moved": _moved(changes[-1])}
        rows.append({"file": name, **verdict, "clipped_samples": each.clipped})
    table = pd.DataFrame(rows)
    worst = changes[int(table["score"].argmax())]
    table = table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    with staged(Path(out)) as scratch, journal_style():
        write_results(table, scratch / "scores.parquet")
        write_results(
            pd.concat(changes).set_index("file").reset_index(), scratch / "changes.parquet"
        )
        save(scores_figure(inspector, table, worst), scratch / "scores")
    suspect = (table["verdict"] == "suspect").sum()
    summary = f"{suspect} of {len(table)} are suspect, at a false-alarm rate of {inspector.pfa:g}"
    clipped = list(zip(table["file"], table["clipped_samples"], strict=True))
    return Report(table, summary, clipping_warnings(clipped))


def _verdict(inspector: Inspector, departure: Departure) -> dict[str, Any]:
    p_value = inspector.model.p_value(departure.score)
    verdict = "suspect" if departure.score > inspector.threshold else "good"
    return {"score": departure.score, "p_value": p_value, "verdict": verdict}


def _changes(inspector: Inspector, departure: Departure) -> pd.DataFrame:
    percent: Array = 100 * np.expm1(departure.change)
    return pd.DataFrame(
        {
            "frequency_hz": inspector.frequencies,
            "shift_percent": percent[0],
            "shift_z": departure.z[0],
            "widening_percent": percent[1],
            "widening_z": departure.z[1],
        }
    )


def _moved(changes: pd.DataFrame) -> str:
    """The three clearest changes, in words."""
    found = [
        (
            abs(row[f"{kind}_z"]),
            f"{row['frequency_hz']:.0f} Hz {word}{row[f'{kind}_percent']:+.2f}%",
        )
        for row in changes.to_dict("records")
        for kind, word in (("shift", ""), ("widening", "width "))
    ]
    return "; ".join(text for size, text in sorted(found, reverse=True)[:3] if size > _MOVED)
