"""Arrays with three axes in .npy, HDF5 and .mat files, opened so that parts can be read."""

import math
import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import h5py
import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.hdf5 import check_written, chunk_bytes, is_data, open_hdf5, read_part
from ndtcore.io.isolation import isolated
from ndtcore.io.limits import check_bytes
from ndtcore.io.matlab import old_shapes, old_to_npy

MAX_OLD_MAT_VOXELS = 2**26  # a .mat file before v7.3 cannot be read in parts
BLOCK_BYTES = 2**27
Reader: TypeAlias = Callable[[int, int, int], Array]  # axis, start, stop


@dataclass(frozen=True)
class Stored:
    """An array in its order on disk. `flipped` if its writer's axes run the other way."""

    shape: tuple[int, ...]
    read: Reader
    flipped: bool
    attributes: Mapping[str, Any] = field(default_factory=dict)


def open_stored(path: Path, variable: str | None) -> Stored:
    with path.open("rb") as file:
        start = file.read(6)
    if start == b"\x93NUMPY":
        if variable:
            raise InputError("a .npy file has no variables: leave out --variable")
        return _npy(path)
    if h5py.is_hdf5(path):
        return _hdf5(path, variable, matlab=start == b"MATLAB")
    if start == b"MATLAB":
        return _old_mat(path, variable)
    raise InputError("not a .npy, HDF5 or MATLAB file" if start else "the file is empty")


def _check(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    if len(shape) != 3 or not all(shape):
        raise InputError(f"a volume needs three axes with voxels, not the shape {shape}")
    if dtype.kind not in "iufc" and dtype.names != ("real", "imag"):
        raise InputError(f"voxels must be numbers, not {dtype}")


def _chosen(volumes: list[str], variable: str | None) -> str:
    if variable is None and len(volumes) == 1:
        return volumes[0]
    if variable is not None and variable.strip("/") in volumes:
        return variable.strip("/")
    if not volumes:
        raise InputError("it holds no array of numbers with three axes")
    raise InputError(f"name one of its volumes with --variable: {', '.join(volumes[:20])}")


def _along(axis: int, start: int, stop: int) -> tuple[slice, ...]:
    return (slice(None),) * axis + (slice(start, stop),)


def _numbers(part: Array) -> Array:
    return part["real"] + 1j * part["imag"] if part.dtype.names else part  # as MATLAB stores it


def _npy(path: Path) -> Stored:
    """Read, not mapped: mapped pages would count as memory in use."""
    mapped = np.load(path, mmap_mode="r", allow_pickle=False)
    flipped, dtype, offset = not mapped.flags.c_contiguous, mapped.dtype, mapped.offset
    _check(mapped.shape, dtype)
    if spare := path.stat().st_size - offset - mapped.nbytes:
        raise InputError(f"damaged: it holds {spare} bytes more than its header describes")
    shape = mapped.shape[::-1] if flipped else mapped.shape

    def read(axis: int, start: int, stop: int) -> Array:
        slab = np.empty((*shape[:axis], stop - start, *shape[axis + 1 :]), dtype)
        stride = math.prod(shape[axis + 1 :]) * dtype.itemsize
        with path.open("rb") as file:
            for index, run in enumerate(slab.reshape(math.prod(shape[:axis]), -1)):
                file.seek(offset + (index * shape[axis] + start) * stride)
                if file.readinto(run.view(np.uint8).data) < run.nbytes:
                    raise InputError("the file is cut short")
        return _numbers(slab)

    return Stored(shape, read, flipped)


@dataclass(frozen=True)
class _DataSet:
    name: str
    shape: tuple[int, ...]
    chunks: tuple[int, ...]
    size: int  # in bytes
    contiguous: bool
    attributes: Mapping[str, Any]


def _hdf5(path: Path, variable: str | None, *, matlab: bool) -> Stored:
    data = isolated(_data_set, path, variable, size=path.stat().st_size)

    def read(axis: int, start: int, stop: int) -> Array:
        request = path, data.name, _along(axis, start, stop)
        if data.contiguous:  # nothing is left to parse, and a pipe would only slow the copy
            return _numbers(read_part(*request))
        # Whole chunks are unpacked, however thin the slab.
        size = data.size // data.shape[axis] * (stop - start + data.chunks[axis])
        return _numbers(isolated(read_part, *request, size=size))

    return Stored(data.shape, _by_blocks(read, data), matlab, data.attributes)


def _data_set(path: Path, variable: str | None) -> _DataSet:
    with open_hdf5(path) as (file, nodes):
        names = [node.name[1:] for node in nodes if is_data(node) and node.ndim == 3]
        data = file[_chosen(names, variable)]
        _check(data.shape, data.dtype)
        check_bytes(chunk_bytes(data), BLOCK_BYTES, "a chunk of a volume")
        check_written(data, gaps_ok=data.dtype.kind == "f" and np.isnan(data.fillvalue))
        attributes = {k: data.attrs[k] for k in ("origin_mm", "steps_mm") if k in data.attrs}
        chunks = data.chunks or (1, 1, 1)
        return _DataSet(data.name, data.shape, chunks, data.nbytes, not data.chunks, attributes)


def _by_blocks(read: Reader, data: _DataSet) -> Reader:
    """Thin slabs are cut from a thick block, so that each does not unpack the same chunks."""

    def read_from_blocks(axis: int, start: int, stop: int) -> Array:
        thickness = min(data.chunks[axis], BLOCK_BYTES * data.shape[axis] // data.size)
        if thickness <= stop - start:
            return read(axis, start, stop)
        parts = [
            _block(read, axis, at, at + thickness)[_along(axis, max(start - at, 0), stop - at)]
            for at in range(start - start % thickness, stop, thickness)
        ]
        return np.concatenate(parts, axis)

    return read_from_blocks


@lru_cache(maxsize=2)  # a scan's and its baseline's, however many files are open
def _block(read: Reader, axis: int, start: int, stop: int) -> Array:
    return read(axis, start, stop)


def _old_mat(path: Path, variable: str | None) -> Stored:
    """By way of a temporary .npy file, so that channels do not pile up in memory."""
    shapes = {name: shape for name, shape in old_shapes(path).items() if len(shape) == 3}
    name = _chosen(list(shapes), variable)
    if math.prod(shapes[name]) > MAX_OLD_MAT_VOXELS:
        raise InputError(f"over {MAX_OLD_MAT_VOXELS} voxels: save it with -v7.3, or as .npy")

    def read(axis: int, start: int, stop: int) -> Array:
        return converted.read(axis, start, stop)

    copy = Path(tempfile.mkdtemp(prefix="ndtbench-")) / "volume.npy"
    weakref.finalize(read, shutil.rmtree, copy.parent, ignore_errors=True)
    old_to_npy(path, name, copy)
    converted = _npy(copy)
    return Stored(converted.shape, read, converted.flipped)
