"""Open an array file by its suffix."""

from pathlib import Path

from ndtcore.errors import InputError
from ndtcore.io.brain import read_brain
from ndtcore.io.mfmc import read_mfmc
from ndtcore.ultrasound.record import Record


def read_records(path: Path) -> list[Record]:
    """A .mat file is read as BRAIN, and any other as MFMC."""
    return [read_brain(path)] if path.suffix.lower() == ".mat" else read_mfmc(path)


def only_record(path: Path) -> Record:
    record, *others = read_records(path)
    if others:
        raise InputError(f"{path}: it must hold one sequence, not {len(others) + 1}")
    return record
