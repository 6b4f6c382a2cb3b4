"""Variables of MATLAB files. Version 7.3 is HDF5; those before it are called old here."""

import struct
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ndtcore.errors import InputError
from ndtcore.io.hdf5 import check_written, is_data, open_hdf5
from ndtcore.io.isolation import isolated
from ndtcore.io.limits import check_bytes

MAX_BYTES = 2**32
_HEADER, _COMPRESSED = 128, 15
_BEST_COMPRESSION = 1032  # of deflate
_NUMBERS = {"double", "single"} | {f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)}


class _Fields(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise LookupError(f"it has no variable or field named {name}")


def load_mat(path: Path, *names: str) -> dict[str, Any]:
    """Structs are dicts, which say what is missing in words. Axes of length 1 are dropped."""
    if h5py.is_hdf5(path):
        size = isolated(_new_bytes, path, names, size=path.stat().st_size)
    else:
        size = _old_bytes(path)
    check_bytes(size, MAX_BYTES, "MATLAB variables")
    return isolated(_load, path, names, size=size)


def old_shapes(path: Path) -> dict[str, tuple[int, ...]]:
    """Those of the arrays of numbers in an old file, which are not unpacked for it."""
    _old_bytes(path)
    return isolated(_shapes, path, size=path.stat().st_size)


def old_to_npy(path: Path, name: str, target: Path) -> None:
    isolated(_convert, path, name, target, size=_old_bytes(path))


def _old_bytes(path: Path) -> int:
    """What the variables claim once unpacked. Each starts with its type and its length."""
    total, place, end = 0, _HEADER, path.stat().st_size
    with path.open("rb") as file:
        order = {b"IM": "<II", b"MI": ">II"}.get(file.read(_HEADER)[126:])
        if order is None:
            raise InputError("damaged, or not a MATLAB file of version 5 to 7.3")
        while file.seek(place) < end:
            kind, stored = struct.unpack(order, file.read(8).ljust(8, b"\0"))
            if (place := place + 8 + stored) > end or not stored:
                raise InputError("damaged: it is cut short, or a variable has a wrong length")
            claimed = stored
            if kind == _COMPRESSED:
                _, claimed = struct.unpack(
                    order, zlib.decompressobj().decompress(file.read(999), 8)
                )
            if claimed > _BEST_COMPRESSION * stored:
                raise InputError(f"damaged: a variable of {stored} bytes claims to hold {claimed}")
            total += claimed
    return total


def _new_bytes(path: Path, names: Sequence[str]) -> int:
    with open_hdf5(path) as (_, nodes):
        tops = {*names, "#refs#"}  # which holds the contents of cells
        wanted = [node for node in nodes if is_data(node) and node.name.split("/")[1] in tops]
        size = sum(int(data.nbytes) for data in wanted)
        for data in wanted if size <= MAX_BYTES else ():
            check_written(data)
        return size


def _load(path: Path, names: Sequence[str]) -> dict[str, Any]:
    from pymatreader import read_mat

    return _fields(read_mat(path, variable_names=list(names)))


def _fields(found: dict[str, Any]) -> _Fields:
    return _Fields({name: _fields(v) if isinstance(v, dict) else v for name, v in found.items()})


def _shapes(path: Path) -> dict[str, tuple[int, ...]]:
    from scipy.io.matlab import varmats_from_mat, whosmat

    listed = []
    with path.open("rb") as file:
        for _, variable in varmats_from_mat(file):
            with suppress(TypeError):  # an object, such as a date, has no shape
                listed += whosmat(variable)
    return {name: shape for name, shape, kind in listed if kind in _NUMBERS}


def _convert(path: Path, name: str, target: Path) -> None:
    from scipy.io import loadmat

    np.save(target, loadmat(str(path), appendmat=False, variable_names=[name])[name])
