"""MFMC 2.0: HDF5 groups that are known by their TYPE attribute and linked by references."""

from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, parsing
from ndtcore.io.hdf5 import check_written, chunk_bytes, open_hdf5, read_part
from ndtcore.io.isolation import isolated
from ndtcore.ultrasound.record import (
    MAX_ELEMENTS,
    Probe,
    Record,
    check_frame_size,
    positions_along_array,
)

_EXPECTED = "an MFMC file"


def read_mfmc(path: Path) -> list[Record]:
    """One record for each sequence. No samples are read until a frame is asked for."""
    with parsing(path, _EXPECTED):
        return isolated(_records, path, size=path.stat().st_size)


def _records(path: Path) -> list[Record]:
    with open_hdf5(path) as (_, nodes):
        sequences = list(filter(_is_sequence, nodes))
        if not sequences:
            raise InputError(f"not {_EXPECTED}: it has no group of TYPE SEQUENCE")
        names = [f"{path}:{s.name}" if len(sequences) > 1 else str(path) for s in sequences]
        return [_record(path, *named) for named in zip(names, sequences, strict=True)]


def _is_sequence(node: Any) -> bool:
    kind = node.attrs.get("TYPE", "") if isinstance(node, h5py.Group) else ""
    return list(np.ravel(kind).astype(str)) == ["SEQUENCE"]


def _record(path: Path, name: str, sequence: h5py.Group) -> Record:
    data = sequence["MFMC_DATA"]
    if data.ndim not in (2, 3) or data.dtype.kind not in "iuf":
        raise InputError("MFMC_DATA must hold numbers, by frame, trace and sample")
    frames, traces, samples = data.shape if data.ndim == 3 else (1, *data.shape)
    check_frame_size(traces, samples)
    check_written(data)
    if sequence["PROBE_LIST"].size != 1:
        raise InputError("the sequence uses several probes, which is not supported")
    probe = _probe(sequence.file[_values(sequence["PROBE_LIST"])[0]])
    tx, rx = (_elements(sequence[laws]) for laws in ("TRANSMIT_LAW", "RECEIVE_LAW"))
    if len(tx) != traces:
        raise InputError("MFMC_DATA does not have one trace for each transmit law")
    start, step = (_scalar(sequence, key) for key in ("START_TIME", "TIME_STEP"))
    size = data.nbytes // max(frames, 1) + chunk_bytes(data)
    read = partial(_read_frame, path, data.name, data.ndim == 3, size)
    return Record(name, probe, tx, rx, start, step, samples, frames, read)


def _values(data: h5py.Dataset) -> Array:
    """Of a field that has a few values for each element, or one for each trace."""
    if data.size > MAX_ELEMENTS**2:
        raise InputError(f"{data.name!r} is over the limit of {MAX_ELEMENTS**2} values")
    return np.ravel(data[()])


def _scalar(group: h5py.Group, key: str) -> float:
    return float(np.ravel(group.attrs[key])[0])


def _probe(group: h5py.Group) -> Probe:
    x = positions_along_array(_values(group["ELEMENT_POSITION"]).reshape(-1, 3).astype(float))
    width = 2 * np.linalg.norm(_values(group["ELEMENT_MINOR"])[:3])
    dead = _values(group["DEAD_ELEMENT"]) if "DEAD_ELEMENT" in group else np.zeros(len(x))
    if len(dead) != len(x):
        raise InputError("DEAD_ELEMENT does not have one value for each element")
    # The standard's prose makes the frequency optional; a set-up can then supply it.
    frequency = _scalar(group, "CENTRE_FREQUENCY") if "CENTRE_FREQUENCY" in group.attrs else np.nan
    return Probe(x, frequency, float(width), tuple(np.flatnonzero(dead).tolist()))


def _elements(laws: h5py.Dataset) -> Array:
    """The element of each trace. A law is followed once: references are equal as addresses."""
    references, addresses = _values(laws), np.empty(laws.shape, np.uint64)
    laws.id.read(h5py.h5s.ALL, h5py.h5s.ALL, addresses, h5py.h5t.STD_REF_OBJ)
    _, first, law_of_trace = np.unique(addresses.ravel(), return_index=True, return_inverse=True)
    return np.array([_element(laws.file[law]) for law in references[first]])[law_of_trace]


def _element(law: h5py.Group) -> int:
    elements = _values(law["ELEMENT"])
    active = _values(law["WEIGHTING"]) != 0 if "WEIGHTING" in law else slice(None)
    if len(elements[active]) != 1:
        raise InputError(f"{law.name} uses several elements: this is not a full or half matrix")
    if "DELAY" in law and _values(law["DELAY"])[active].any():
        raise InputError(f"{law.name} delays its element, which is not supported")
    return int(elements[active][0]) - 1


def _read_frame(path: Path, dataset: str, stacked: bool, size: int, index: int) -> Array:
    """Of complex samples this is the real part; imaging forms the imaginary part again."""
    with parsing(path, _EXPECTED), np.errstate(all="ignore"):
        frame = isolated(read_part, path, dataset, index if stacked else (), size=size)
        return np.asarray(frame, np.float32)
