"""Folders of recordings, read and checked for the faults that would spoil a model."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from ndtbench.terminal import progress
from ndtcore.errors import InputError, blaming
from ndtcore.io.numbers import Decimal
from ndtcore.io.recordings import Recording, read_recording
from ndtcore.resonance import health
from ndtcore.resonance.inspector import Inspector
from ndtcore.resonance.modal import strays

MAX_TRAINING_SAMPLES = 250_000_000
_LEAST_LIKELY_RATE = 1000.0


@dataclass(frozen=True)
class Heard:
    path: Path
    recording: Recording
    clipped: int


def hear(paths: list[Path], sheet: str | None, decimal: Decimal | None) -> Iterator[Heard]:
    for path in progress(paths, "Recordings"):
        recording = read_recording(path, sheet=sheet, decimal=decimal)
        with blaming(path):
            clipped = health.check_signal(recording.signal)
        yield Heard(path, recording, clipped)


def training_set(paths: list[Path], sheet: str | None, decimal: Decimal | None) -> list[Heard]:
    """Each is compared with a middling recording, so that the odd one out gets the blame."""
    heard, size = [], 0
    for each in hear(paths, sheet, decimal):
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


def clipping_warnings(counts: list[tuple[Any, int]]) -> list[str]:
    return [f"{name}: {count} samples are clipped" for name, count in counts if count]


def training_warnings(inspector: Inspector, heard: list[Heard]) -> list[str]:
    warnings = clipping_warnings([(each.path, each.clipped) for each in heard]) + _copies(heard)
    warnings += [*_strays(inspector, heard), *_shortest(heard)]
    if inspector.rate < _LEAST_LIKELY_RATE:
        warnings.append(f"the rate is only {inspector.rate:.4g} Hz: is time in seconds?")
    return warnings


def _strays(inspector: Inspector, heard: list[Heard]) -> Iterator[str]:
    """One bad part among the good ones can lift the threshold over every crack."""
    signals = [each.recording.signal for each in heard]
    for each in compress(heard, strays(inspector.model, signals)):
        yield f"{each.path} is unlike the rest: remove it unless it is a good part"


def _shortest(heard: list[Heard]) -> Iterator[str]:
    lengths = [each.recording.signal.shape[1] for each in heard]
    if (least := min(lengths)) < 0.9 * np.median(lengths):
        yield f"{heard[lengths.index(least)].path} has only {least} samples: all are cut to that"


def _copies(heard: list[Heard]) -> list[str]:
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
