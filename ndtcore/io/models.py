"""Trained models as plain arrays in a .npz file, so that loading one never runs code."""

import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, parsing

FORMAT_VERSION = 1
MAX_BYTES = 2_000_000_000


def save_model(path: Path, kind: str, arrays: Mapping[str, Any]) -> None:
    with path.open("wb") as file:  # given a name, numpy would add its own suffix
        np.savez(file, allow_pickle=False, model_kind=kind, format_version=FORMAT_VERSION, **arrays)


def load_model(path: Path, kind: str) -> dict[str, Array]:
    """The arrays that `save_model` was given, if it was given this `kind`."""
    with parsing(path, "a model file"), zipfile.ZipFile(path) as archive:
        if sum(_claimed_bytes(archive, name) for name in archive.namelist()) > MAX_BYTES:
            raise InputError(f"larger than the limit of {MAX_BYTES} bytes for a model")
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        if arrays.pop("format_version") > FORMAT_VERSION:
            raise InputError("it was written by a newer ndtbench: upgrade to read it")
        if (found := str(arrays.pop("model_kind"))) != kind:
            raise InputError(f"it is a model for {found}, not for {kind}")
        return arrays


def _claimed_bytes(archive: zipfile.ZipFile, name: str) -> int:
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
    return int(math.prod(shape) * dtype.itemsize)
