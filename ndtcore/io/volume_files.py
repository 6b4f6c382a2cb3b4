"""Arrays with three axes in .npy, HDF5 and .mat files, opened so that parts can be read."""

import math
import shutil
import subprocess
import sys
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

MAX_OLD_MAT_VOXELS = 2**26  # a .mat file before v7.3 cannot be read in parts
BLOCK_BYTES = 2**27
_MAT_NUMBERS = {"double", "single"} | {f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)}
_MAT_TO_NPY = """
import sys, numpy, scipy.io
source, name, target = sys.argv[1:]
numpy.save(target, scipy.io.loadmat(source, appendmat=False, variable_names=[name])[name])
"""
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


def _part(array: Any, axis: int, start: int, stop: int) -> Array:
    part = np.asarray(array[(slice(None),) * axis + (slice(start, stop),)])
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
        return _part(slab, 0, 0, len(slab))

    return Stored(shape, read, flipped)


def _hdf5(path: Path, variable: str | None, *, matlab: bool) -> Stored:
    def read(axis: int, start: int, stop: int) -> Array:
        with h5py.File(path) as again:
            return _part(again[name], axis, start, stop)

    with h5py.File(path) as file:
        names: list[str] = []
        file.visit(names.append)
        name = _chosen([n for n in names if getattr(file[n], "ndim", 0) == 3], variable)
        data = file[name]
        _check(data.shape, data.dtype)
        _check_storage(data)
        attributes = {k: data.attrs[k] for k in ("origin_mm", "steps_mm") if k in data.attrs}
        return Stored(data.shape, _by_blocks(read, data), matlab, attributes)


def _check_storage(data: Any) -> None:
    """HDF5 reads what is missing as the fill value, which must not pass for a quiet scan."""
    if data.external or data.is_virtual:
        raise InputError(f"{data.name} is stored in other files, which are not followed")
    if not data.chunks:
        whole = data.id.get_storage_size() == data.nbytes
    elif (size := math.prod(data.chunks) * data.dtype.itemsize) > BLOCK_BYTES:
        raise InputError(f"its chunks are over the limit of {BLOCK_BYTES} bytes")
    else:
        filtered, found = data.id.get_create_plist().get_nfilters(), set()

        def note(chunk: Any) -> None:
            if (filtered or chunk.size == size) and np.less(chunk.chunk_offset, data.shape).all():
                found.add(chunk.chunk_offset)

        data.id.chunk_iter(note)
        needed = math.prod(-(-n // c) for n, c in zip(data.shape, data.chunks, strict=True))
        whole = len(found) == needed or (data.dtype.kind == "f" and np.isnan(data.fillvalue))
    if not whole:
        raise InputError(f"damaged, or parts of {data.name} were never written")


def _by_blocks(read: Reader, data: Any) -> Reader:
    """Thin slabs are cut from a thick block, so that each does not unpack the same chunks."""
    shape, chunks, size = data.shape, data.chunks or (1, 1, 1), data.nbytes

    def read_from_blocks(axis: int, start: int, stop: int) -> Array:
        thickness = min(chunks[axis], BLOCK_BYTES * shape[axis] // size)
        if thickness <= stop - start:
            return read(axis, start, stop)
        parts = [
            _part(_block(read, axis, at, at + thickness), axis, max(start - at, 0), stop - at)
            for at in range(start - start % thickness, stop, thickness)
        ]
        return np.concatenate(parts, axis)

    return read_from_blocks


@lru_cache(maxsize=2)  # a scan's and its baseline's, however many files are open
def _block(read: Reader, axis: int, start: int, stop: int) -> Array:
    return read(axis, start, stop)


def _old_mat(path: Path, variable: str | None) -> Stored:
    """By way of a temporary .npy file, so that channels do not pile up in memory. Another
    process writes it, because a damaged type code crashes SciPy's reader.
    """
    from scipy.io import whosmat

    listed = whosmat(str(path), appendmat=False)
    shapes = {name: s for name, s, kind in listed if len(s) == 3 and kind in _MAT_NUMBERS}
    name = _chosen(list(shapes), variable)
    if math.prod(shapes[name]) > MAX_OLD_MAT_VOXELS:
        raise InputError(f"over {MAX_OLD_MAT_VOXELS} voxels: save it with -v7.3, or as .npy")

    def read(axis: int, start: int, stop: int) -> Array:
        return converted.read(axis, start, stop)

    copy = Path(tempfile.mkdtemp(prefix="ndtbench-")) / "volume.npy"
    weakref.finalize(read, shutil.rmtree, copy.parent, ignore_errors=True)
    command = [sys.executable, "-P", "-c", _MAT_TO_NPY, str(path), name, str(copy)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        cause = done.stderr.splitlines()[-1] if done.returncode == 1 else "the reader crashed"
        raise InputError(f"damaged, or {name} could not be unpacked ({cause})")
    converted = _npy(copy)
    return Stored(converted.shape, read, converted.flipped)
