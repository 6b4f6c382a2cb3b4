"""BRAIN's `exp_data` struct, in a MATLAB v7 or v7.3 file."""

import warnings
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, parsing
from ndtcore.ultrasound.record import Probe, Record, check_frame_size, positions_along_array


def load_mat(path: Path, *names: str) -> dict[str, Any]:
    from pymatreader import read_mat

    with path.open("rb"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about MATLAB objects, which we never use
        variables: dict[str, Any] = read_mat(path, variable_names=list(names))
    if missing := [name for name in names if name not in variables]:
        raise InputError(f"the file has no variable {missing[0]}")
    return variables


def read_brain(path: Path) -> Record:
    with parsing(path, "a BRAIN file"):
        if h5py.is_hdf5(path):
            with h5py.File(path) as file:
                check_frame_size(*file["exp_data/time_data"].shape[-2:])
        fields = load_mat(path, "exp_data")["exp_data"]
        if np.size(fields.get("material", {}).get("vel_spherical_harmonic_coeffs", 0)) > 1:
            raise InputError("the material is anisotropic, which is not supported")
        tx, rx = (np.ravel(fields[name]).astype(int) - 1 for name in ("tx", "rx"))
        times = np.ravel(fields["time"]).astype(float)
        frame = np.ascontiguousarray(np.real(fields["time_data"]).T, np.float32)
        if frame.shape != (len(tx), len(times)):
            raise InputError("time_data does not have one row per time and one column per trace")
        return Record(
            str(path),
            _probe(fields["array"]),
            tx,
            rx,
            times[0],
            _step(times),
            len(times),
            1,
            lambda _: frame,
        )


def _probe(array: dict[str, Any]) -> Probe:
    centres, edges = (
        np.column_stack([array[f"el_{axis}{point}"] for axis in "xyz"]).astype(float)
        for point in "c1"
    )
    width = 2 * np.linalg.norm(edges[0] - centres[0])
    return Probe(positions_along_array(centres), float(array["centre_freq"]), float(width))


def _step(times: Array) -> float:
    step = float(times[-1] - times[0]) / (len(times) - 1)
    if not np.allclose(np.diff(times), step, rtol=0.01, atol=0):
        raise InputError("the samples are not evenly spaced in time")
    return step
