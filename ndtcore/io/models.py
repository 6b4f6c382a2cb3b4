"""Trained models as plain arrays in a .npz file, so that loading one never runs code."""

import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError, parsing
from ndtcore.io.limits import check_bytes

FORMAT_VERSION = 2
# What version 1 lacks, with the values under which its models give the results that they gave.
_ADDED_IN_2: dict[str, dict[str, Array]] = {
    "mfl": {"zero_error": np.array(0.0)},
    "resonance": {"onsets": np.array([0, 2**62])},
}
MAX_BYTES = 2_000_000_000


def save_model(path: Path, kind: str, arrays: Mapping[str, Any]) -> None:
    with path.open("wb") as file:  # given a name, numpy would add its own suffix
        np.savez(file, allow_pickle=False, model_kind=kind, format_version=FORMAT_VERSION, **arrays)


def load_model(path: Path, kind: str) -> dict[str, Array]:
    """The arrays that `save_model` was given, if it was given this `kind`."""
    with parsing(path, "a model file"), zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        check_bytes(sum(member.file_size for member in members), MAX_BYTES, "a model")
        arrays = {m.filename.removesuffix(".npy"): _array(archive, m) for m in members}
        if not {"format_version", "model_kind"} <= arrays.keys():
            raise InputError("damaged, or not a model file: it does not say which kind it is")
        if (version := arrays.pop("format_version")) > FORMAT_VERSION:
            raise InputError("it was written by a newer ndtbench: upgrade to read it")
        if (found := str(arrays.pop("model_kind"))) != kind:
            raise InputError(f"it is a model for {found}, not for {kind}")
        return (_ADDED_IN_2.get(kind, {}) if version < 2 else {}) | arrays


def _array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Array:
    """It must fill its member exactly: the checksum is tested only once the last byte is read."""
    if member.comment:  # a wrong length of comment swallows the members that follow
        raise InputError("damaged: its list of arrays is broken")
    with archive.open(member) as file:
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        claimed, held = math.prod(shape) * dtype.itemsize, member.file_size - file.tell()
        if claimed != held and not dtype.hasobject:
            raise InputError(f"damaged: {member.filename} claims {claimed} bytes, and has {held}")
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)
