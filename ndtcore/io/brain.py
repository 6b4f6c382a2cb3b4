"""BRAIN's `exp_data` struct, in a MATLAB v7 or v7.3 file."""

from pathlib import Path
from typing import Any

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, parsing
from ndtcore.io.matlab import load_mat
from ndtcore.ultrasound.record import Probe, Record, check_frame_size, positions_along_array


def read_brain(path: Path) -> Record:
    with parsing(path, "a BRAIN file"), np.errstate(all="ignore"):
        fields = load_mat(path, "exp_data")["exp_data"]
        if np.size(fields.get("material", {}).get("vel_spherical_harmonic_coeffs", 0)) > 1:
            raise InputError("the material is anisotropic, which is not supported")
        tx, rx = (np.ravel(fields[name]).astype(int) - 1 for name in ("tx", "rx"))
        times = np.ravel(fields["time"]).astype(float)
        check_frame_size(len(tx), len(times))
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
