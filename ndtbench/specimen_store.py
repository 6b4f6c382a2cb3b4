"""A condition's specimens on disk: their truth in Parquet, and their arrays in one flat file.

Arrays are read through a read-only memory map, so a method cannot alter what the next one sees.
"""

import json
import mmap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from ndtbench.outputs import staged
from ndtbench.parquet import Run, read_results, write_results
from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.specimen import Flaw, Role, Specimen

TRUTH, ARRAYS = "truth.parquet", "arrays.bin"
_ALIGNMENT = 16


@dataclass(frozen=True)
class Stored:
    """A specimen's number is its place in the list."""

    specimens: list[Specimen]
    replicates: list[int]
    memory: mmap.mmap | None = None

    def release(self) -> None:
        """Pages that have been read would count against the job's memory until it ends."""
        if self.memory is not None:
            self.memory.madvise(mmap.MADV_DONTNEED)

    def with_role(self, role: Role) -> list[Specimen]:
        return [specimen for specimen in self.specimens if specimen.role == role]

    def replicate(self, number: int) -> tuple[list[Specimen], list[Specimen]]:
        """Its training specimens, and its test specimens."""
        own = [s for s, r in zip(self.specimens, self.replicates, strict=True) if r == number]
        return [s for s in own if s.role == "train"], [s for s in own if s.role == "test"]


def write_specimens(specimens: Iterable[tuple[int, Specimen]], folder: Path, run: Run) -> None:
    """Takes each specimen with its replicate. An array equal to the one before is stored once."""
    rows: list[dict[str, Any]] = []
    last: dict[str, tuple[bytes, int]] = {}
    with staged(folder) as scratch:
        with (scratch / ARRAYS).open("wb") as file:
            file.write(bytes(_ALIGNMENT))  # an empty file cannot be mapped
            for replicate, specimen in specimens:
                layout = {key: _append(file, key, a, last) for key, a in specimen.data.items()}
                truth = _truth(specimen) | {"layout": json.dumps(layout)}
                rows.append({"specimen": len(rows), "replicate": replicate} | truth)
        write_results(pd.DataFrame(rows), scratch / TRUTH, run)


def _append(file: BinaryIO, key: str, value: Any, last: dict[str, tuple[bytes, int]]) -> list[Any]:
    array = np.asarray(value)
    if array.dtype.kind not in "biufcU":
        raise InputError(f"data[{key!r}] must be an array of numbers or text")
    raw = array.tobytes()
    if key not in last or last[key][0] != raw:
        last[key] = raw, file.tell()
        file.write(raw + bytes(-len(raw) % _ALIGNMENT))
    return [array.dtype.str, array.shape, last[key][1]]


def _truth(specimen: Specimen) -> dict[str, Any]:
    return {
        "role": specimen.role,
        "group": str(specimen.group),
        "flaw_position": [list(map(float, flaw.position)) for flaw in specimen.flaws],
        "flaw_size": [float(flaw.size) for flaw in specimen.flaws],
        "flaw_label": [str(flaw.label) for flaw in specimen.flaws],
        "profile": None if specimen.profile is None else np.asarray(specimen.profile, float),
    }


def read_specimens(folder: Path, *, arrays: bool = True) -> Stored:
    """Without `arrays` each specimen has its truth and no data."""
    table = read_results(folder / TRUTH)
    memory = _mapped(folder / ARRAYS) if arrays else None
    specimens = []
    for row in table.to_dict("records"):
        sizes = np.array(row["flaw_size"], float)  # an unknown size is stored as null
        described = zip(row["flaw_position"], sizes, row["flaw_label"], strict=True)
        flaws = tuple(
            Flaw(tuple(map(float, at)), float(size), label) for at, size, label in described
        )
        data = {} if memory is None else _arrays(memory, row["layout"])
        specimens.append(Specimen(data, flaws, row["profile"], row["role"], row["group"]))
    return Stored(specimens, table["replicate"].tolist(), memory)


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _arrays(memory: mmap.mmap, layout: str) -> dict[str, Array]:
    entries = json.loads(layout).items()
    if any(np.dtype(kind).hasobject for _, (kind, _, _) in entries):
        raise InputError("the stored specimens are damaged")
    return {key: np.ndarray(shape, kind, memory, offset) for key, (kind, shape, offset) in entries}
