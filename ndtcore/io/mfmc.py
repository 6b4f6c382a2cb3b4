"""MFMC 2.0: HDF5 groups that are known by their TYPE attribute and linked by references."""

from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, parsing
from ndtcore.ultrasound.record import Probe, Record, check_frame_size, positions_along_array

_EXPECTED = "an MFMC file"


def read_mfmc(path: Path) -> list[Record]:
    """One record for each sequence. No samples are read until a frame is asked for."""
    with parsing(path, _EXPECTED), path.open("rb") as stream, h5py.File(stream) as file:
        sequences = _sequences(file)
        if not sequences:
            raise InputError(f"not {_EXPECTED}: it has no group of TYPE SEQUENCE")
        names = [f"{path}:{s.name}" if len(sequences) > 1 else str(path) for s in sequences]
        return [_record(path, *named) for named in zip(names, sequences, strict=True)]


def _sequences(file: h5py.File) -> list[h5py.Group]:
    found = []

    def note(_: str, node: Any) -> None:
        kind = np.ravel(node.attrs.get("TYPE", "")).astype(str)
        if isinstance(node, h5py.Group) and list(kind) == ["SEQUENCE"]:
            found.append(node)

    file.visititems(note)
    return found


def _record(path: Path, name: str, sequence: h5py.Group) -> Record:
    data = sequence["MFMC_DATA"]
    if data.is_virtual or data.external:
        raise InputError("its samples are kept in other files, which are not followed")
    frames, traces, samples = data.shape if data.ndim == 3 else (1, *data.shape)
    check_frame_size(traces, samples)
    if sequence["PROBE_LIST"].size != 1:
        raise InputError("the sequence uses several probes, which is not supported")
    probe = _probe(sequence.file[np.ravel(sequence["PROBE_LIST"][()])[0]])
    tx, rx = (_elements(sequence[laws]) for laws in ("TRANSMIT_LAW", "RECEIVE_LAW"))
    if len(tx) != traces:
        raise InputError("MFMC_DATA does not have one trace for each transmit law")
    start, step = (_scalar(sequence, key) for key in ("START_TIME", "TIME_STEP"))
    read = partial(_read_frame, path, data.name)
    return Record(name, probe, tx, rx, start, step, samples, frames, read)


def _scalar(group: h5py.Group, key: str) -> float:
    return float(np.ravel(group.attrs[key])[0])


def _probe(group: h5py.Group) -> Probe:
    x = positions_along_array(group["ELEMENT_POSITION"][()].astype(float))
    width = 2 * np.linalg.norm(group["ELEMENT_MINOR"][0])
    dead = np.flatnonzero(group["DEAD_ELEMENT"][()]).tolist() if "DEAD_ELEMENT" in group else []
    # The standard's prose makes the frequency optional; a set-up can then supply it.
    frequency = _scalar(group, "CENTRE_FREQUENCY") if "CENTRE_FREQUENCY" in group.attrs else np.nan
    return Probe(x, frequency, float(width), tuple(dead))


def _elements(laws: h5py.Dataset) -> Array:
    """The element of each trace. A law is followed once: references are equal as addresses."""
    addresses = np.empty(laws.shape, np.uint64)
    laws.id.read(h5py.h5s.ALL, h5py.h5s.ALL, addresses, h5py.h5t.STD_REF_OBJ)
    _, first, law_of_trace = np.unique(addresses.ravel(), return_index=True, return_inverse=True)
    references = np.ravel(laws[()])[first]
    return np.array([_element(laws.file[reference]) for reference in references])[law_of_trace]


def _element(law: h5py.Group) -> int:
    elements = np.ravel(law["ELEMENT"][()])
    active = np.ravel(law["WEIGHTING"][()]) != 0 if "WEIGHTING" in law else slice(None)
    if len(elements[active]) != 1:
        raise InputError(f"{law.name} uses several elements: this is not a full or half matrix")
    if "DELAY" in law and np.ravel(law["DELAY"][()])[active].any():
        raise InputError(f"{law.name} delays its element, which is not supported")
    return int(elements[active][0]) - 1


def _read_frame(path: Path, dataset: str, index: int) -> Array:
    """Of complex samples this is the real part; imaging forms the imaginary part again."""
    with parsing(path, _EXPECTED), h5py.File(path) as file:
        data = file[dataset]
        return np.asarray(data[index] if data.ndim == 3 else data[()], np.float32)
