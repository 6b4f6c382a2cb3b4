"""Open an array file by its suffix."""

from pathlib import Path

from ndtcore.io.brain import read_brain
from ndtcore.io.mfmc import read_mfmc
from ndtcore.ultrasound.record import Record


def read_records(path: Path) -> list[Record]:
    """A .mat file is read as BRAIN, and any other as MFMC."""
    return [read_brain(path)] if path.suffix.lower() == ".mat" else read_mfmc(path)
