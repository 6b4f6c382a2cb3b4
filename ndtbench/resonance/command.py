"""The work behind `ndtbench resonance`: from folders of recordings to a model and to verdicts."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ndtbench.figures.style import journal_style, save
from ndtbench.outputs import replacing, staged
from ndtbench.parquet import write_results
from ndtbench.resonance.command_figures import scores_figure, template_figure
from ndtbench.terminal import progress
from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming
from ndtcore.io.numbers import Decimal
from ndtcore.io.recordings import Recording, read_recording, recording_files
from ndtcore.resonance import health
from ndtcore.resonance.inspector import Inspector, load_inspector, save_inspector
from ndtcore.resonance.modal import Departure, strays, train_modal

MAX_TRAINING_SAMPLES = 250_000_000
_AMPLE_TO_FIT = 19
_LEAST_LIKELY_RATE = 1000.0
_MOVED = 4.0  # standard deviations


@dataclass(frozen=True)
class Report:
    table: pd.DataFrame
    summary: str
    warnings: list[str]


@dataclass(frozen=True)
class _Heard:
    path: Path
    recording: Recording
    clipped: int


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
    heard = _training_set(recording_files(folder), sheet, decimal)
    signals = [each.recording.signal for each in heard]
    names = [each.path.relative_to(folder).parts for each in heard]
    parts = np.array(["/".join(name[:1] if part_folders else name) for name in names])
    with blaming(folder):
        fitted = train_modal(signals, parts, np.random.default_rng(0), pfa=pfa)
    inspector = Inspector(fitted, heard[0].recording.rate, len(signals[0]), pfa)
    table = pd.DataFrame({"frequency_hz": inspector.frequencies, "width_hz": inspector.widths})
    with replacing(model) as model_scratch, staged(Path(out)) as scratch, journal_style():
        save_inspector(model_scratch, inspector)
        write_results(table, scratch / "resonances.parquet")
        save(template_figure(inspector), scratch / "resonances")
    aside = len(fitted.calibration)
    used = len(set(parts)) - aside
    summary = f"{len(table)} resonances from {used} parts; {aside} more set the threshold"
    warnings = _clipping([(each.path, each.clipped) for each in heard]) + _copies(heard)
    warnings += [*_strays(inspector, heard), *_shortest(heard)]
    if inspector.rate < _LEAST_LIKELY_RATE:
        warnings.append(f"the rate is only {inspector.rate:.4g} Hz: is time in seconds?")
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
    for each in _hear(recording_files(folder), sheet, decimal):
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
    return Report(table, summary, _clipping(clipped))


def _hear(paths: list[Path], sheet: str | None, decimal: Decimal | None) -> Iterator[_Heard]:
    for path in progress(paths, "Recordings"):
        recording = read_recording(path, sheet=sheet, decimal=decimal)
        with blaming(path):
            clipped = health.check_signal(recording.signal)
        yield _Heard(path, recording, clipped)


def _training_set(paths: list[Path], sheet: str | None, decimal: Decimal | None) -> list[_Heard]:
    """Each is compared with a middling recording, so that the odd one out gets the blame."""
    heard, size = [], 0
    for each in _hear(paths, sheet, decimal):
        if (size := size + each.recording.signal.size) > MAX_TRAINING_SAMPLES:
            raise InputError(
                f"{each.path}: over the limit of {MAX_TRAINING_SAMPLES} samples in all"
            )
        heard.append(each)
    usual = sorted(heard, key=lambda h: (h.recording.rate, len(h.recording.signal)))[
        len(heard) // 2
    ]
    for each in heard:
        with blaming(each.path):
            health.check_alike(each.recording, usual.recording.format, usual.path.name)
    lengths = [each.recording.signal.shape[1] for each in heard]
    for each, length in zip(heard, lengths, strict=True):
        with blaming(each.path):
            health.check_length(length, int(np.median(lengths)), 0.5, "the median recording")
    for each in heard:
        with blaming(each.path):
            health.check_onset(each.recording.signal, min(lengths))
    return heard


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


def _clipping(counts: list[tuple[Any, int]]) -> list[str]:
    return [f"{name}: {count} samples are clipped" for name, count in counts if count]


def _strays(inspector: Inspector, heard: list[_Heard]) -> Iterator[str]:
    """One bad part among the good ones can lift the threshold over every crack."""
    signals = [each.recording.signal for each in heard]
    for each in compress(heard, strays(inspector.model, signals)):
        yield f"{each.path} is unlike the rest: remove it unless it is a good part"


def _shortest(heard: list[_Heard]) -> Iterator[str]:
    lengths = [each.recording.signal.shape[1] for each in heard]
    if (least := min(lengths)) < 0.9 * np.median(lengths):
        yield f"{heard[lengths.index(least)].path} has only {least} samples: all are cut to that"


def _copies(heard: list[_Heard]) -> list[str]:
    """A part on both sides of the split would make the threshold too low."""
    first: dict[bytes, Path] = {}
    pairs = [
        (
            each.path,
            first.setdefault(hashlib.sha256(each.recording.signal.data).digest(), each.path),
        )
        for each in heard
    ]
    return [f"{path} is a copy of {twin.name}: remove one" for path, twin in pairs if path != twin]
