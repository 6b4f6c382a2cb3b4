"""Save a record as MFMC 2.0."""

from pathlib import Path

import h5py
import numpy as np

from ndtcore.ultrasound.rays import Geometry
from ndtcore.ultrasound.record import Probe, Record

_ELEMENT_LENGTH = 15e-3  # a required field, which a two-dimensional model does not have


def write_mfmc(path: Path, record: Record, geometry: Geometry) -> None:
    """Frames are written one at a time. All have the same placement, with z into the part."""
    # The layout of HDF5 1.8 is the oldest with checksums on the description of the data.
    with h5py.File(path, "w", libver=("v108", "v108")) as file:
        file.attrs.update(TYPE=np.bytes_("MFMC"), VERSION=np.bytes_("2.0.0"))
        probe = _probe(file, record.probe)
        sequence = _group(file, "SEQUENCE<1>")
        sequence.attrs.update(START_TIME=record.start_time, TIME_STEP=record.time_step)
        sequence.attrs["SPECIMEN_VELOCITY"] = geometry.shear, geometry.longitudinal
        laws = np.array([_law(sequence, probe, e + 1) for e in range(len(record.probe.x))])
        for name, references in {
            "PROBE_LIST": [probe.ref],
            "TRANSMIT_LAW": laws[record.tx],
            "RECEIVE_LAW": laws[record.rx],
        }.items():
            sequence.create_dataset(name, data=references, dtype=h5py.ref_dtype)
        for name, vector in {
            "PROBE_POSITION": (0, 0, -geometry.standoff),
            "PROBE_X_DIRECTION": (np.cos(geometry.angle), 0, -np.sin(geometry.angle)),
            "PROBE_Y_DIRECTION": (0, 1, 0),
        }.items():
            sequence.create_dataset(name, data=[[vector]], dtype=float, maxshape=(None, 1, 3))
        frames, shape = record.frame_count, (len(record.tx), record.samples)
        sequence.create_dataset(
            "PROBE_PLACEMENT_INDEX",
            (frames, shape[0]),
            "i4",
            fillvalue=1,
            maxshape=(None, shape[0]),
        )
        data = sequence.create_dataset(
            "MFMC_DATA",
            (frames, *shape),
            "f4",
            chunks=(1, *shape),
            maxshape=(None, *shape),
            fletcher32=True,
        )
        for index, frame in enumerate(record.frames()):
            data[index] = frame


def _group(parent: h5py.Group, name: str) -> h5py.Group:
    group = parent.create_group(name)
    group.attrs["TYPE"] = np.bytes_(name.partition("<")[0])
    return group


def _probe(file: h5py.File, probe: Probe) -> h5py.Group:
    group, ones = _group(file, "PROBE<1>"), np.ones(len(probe.x), int)
    group.attrs["CENTRE_FREQUENCY"] = probe.frequency
    group["ELEMENT_POSITION"] = np.outer(probe.x, (1, 0, 0))
    group["ELEMENT_MAJOR"] = np.outer(ones, (0, -_ELEMENT_LENGTH / 2, 0))
    group["ELEMENT_MINOR"] = np.outer(ones, (probe.width / 2, 0, 0))
    group["ELEMENT_SHAPE"] = ones
    group["DEAD_ELEMENT"] = np.isin(np.arange(len(ones)), probe.dead).astype(int)
    return group


def _law(sequence: h5py.Group, probe: h5py.Group, element: int) -> h5py.Reference:
    law = _group(sequence, f"LAW<{element}>")
    law.create_dataset("PROBE", data=[probe.ref], dtype=h5py.ref_dtype)
    law["ELEMENT"] = [element]
    return law.ref
