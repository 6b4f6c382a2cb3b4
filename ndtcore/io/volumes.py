"""Scanned volumes in .npy, HDF5 and .mat files, read a slab at a time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError, parsing
from ndtcore.io.brain import load_mat

SLAB_VOXELS = 2**22
MAX_SLICE_VOXELS = 2**24
MAX_LOADED_VOXELS = 2**26  # for a .mat file before v7.3, which cannot be read in parts
_MAT_NUMBERS = {"double", "single"} | {f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)}


@dataclass(frozen=True)
class Placement:
    """Where voxels lie, in metres. The section has the axes (z, r), or (z, x).

    origin: of the first voxel in the section
    steps:  rows are one step in the section along the volume's first and second axes
    pitch:  one step along the third axis, if that is not a full turn
    """

    origin: Array
    steps: Array
    pitch: float = np.nan

    def section(self, shape: Sequence[int]) -> Array:
        """The place of each line of voxels along the third axis, (depths, steps, 2)."""
        return np.asarray(self.origin + np.moveaxis(np.indices(shape[:2]), 0, -1) @ self.steps)


@dataclass(frozen=True)
class Volume:
    """Voxels with the axes (depth, probe step, turn or y). Slabs hold whole A-scans.

    read:  gives the slab from a start to a stop along the axis `split`
    chunk: the thickness in which the file stores them
    gate:  which of the (depths, steps) lie in the part; all by default
    """

    name: str
    shape: tuple[int, ...]
    read: Callable[[int, int], Array]
    placement: Placement
    split: int = 1
    chunk: int = 1
    gate: Mask | None = None

    def spans(self, start: int = 0, stop: int | None = None) -> list[tuple[int, int]]:
        """The start and stop of each slab."""
        stop = self.shape[self.split] if stop is None else stop
        slice_voxels = math.prod(self.shape) // self.shape[self.split]
        chunk = self.chunk if self.chunk * slice_voxels <= MAX_LOADED_VOXELS else 1
        thickness = chunk * max(1, SLAB_VOXELS // (chunk * slice_voxels))
        return [(first, min(first + thickness, stop)) for first in range(start, stop, thickness)]


def in_memory(name: str, voxels: Array, placement: Placement, gate: Mask | None = None) -> Volume:
    return Volume(name, voxels.shape, lambda a, b: voxels[:, a:b], placement, gate=gate)


@dataclass(frozen=True)
class _Stored:
    """An array in its order on disk. `flipped` if its writer's axes run the other way."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    read: Callable[[int, int, int], Array]  # axis, start, stop
    flipped: bool = False
    chunks: tuple[int, ...] | None = None
    placement: Placement | None = None


def read_volume(
    path: Path,
    placement: Placement | None = None,
    *,
    variable: str | None = None,
    axes: Sequence[int] = (0, 1, 2),
) -> Volume:
    """`axes` are the file's axes of depth, probe step and turn. The attributes `origin_mm` and
    `steps_mm` of an HDF5 data set take the place of `placement`.
    """
    with parsing(path, "a volume in .npy, HDF5 or .mat"):
        stored = _open(path, variable)
        _check(stored)
        if not (placement := stored.placement or placement):
            raise InputError("the size of its voxels is not known: give --voxel-mm")
        order = [2 - axis if stored.flipped else axis for axis in axes]
        shape, slowest = tuple(stored.shape[axis] for axis in order), min(order[1:])
        if shape[0] * max(shape[1:]) > MAX_SLICE_VOXELS:
            raise InputError(f"a B-scan is larger than the limit of {MAX_SLICE_VOXELS} voxels")

    def read(start: int, stop: int) -> Array:
        with parsing(path, "a whole volume"):
            return stored.read(slowest, start, stop).transpose(order)

    chunk = stored.chunks[slowest] if stored.chunks else 1
    name = f"{path}, {variable}" if variable else str(path)
    return Volume(name, shape, read, placement, order.index(slowest), chunk)


def _open(path: Path, variable: str | None) -> _Stored:
    with path.open("rb") as file:
        start = file.read(6)
    if start == b"\x93NUMPY":
        return _npy(path)
    if h5py.is_hdf5(path):
        return _hdf5(path, variable, matlab=start == b"MATLAB")
    if start == b"MATLAB":
        return _mat(path, variable)
    raise InputError("not a .npy, HDF5 or MATLAB file")


def _check(stored: _Stored) -> None:
    if len(stored.shape) != 3 or not all(stored.shape):
        raise InputError(f"a volume needs three axes with voxels, not the shape {stored.shape}")
    if stored.dtype.kind not in "iufc":
        raise InputError(f"voxels must be numbers, not {stored.dtype}")


def _chosen(volumes: list[str], variable: str | None) -> str:
    if variable is None and len(volumes) == 1:
        return volumes[0]
    if variable is not None and variable.strip("/") in volumes:
        return variable.strip("/")
    if not volumes:
        raise InputError("it holds no array of numbers with three axes")
    raise InputError(f"name one of its volumes with --variable: {', '.join(volumes[:20])}")


def _part(array: Any, axis: int, start: int, stop: int) -> Array:
    return np.asarray(array[(slice(None),) * axis + (slice(start, stop),)])


def _npy(path: Path) -> _Stored:
    """Read, not mapped: mapped pages would count as memory in use."""
    mapped = np.load(path, mmap_mode="r", allow_pickle=False)
    flipped, dtype, offset = not mapped.flags.c_contiguous, mapped.dtype, mapped.offset
    shape = mapped.shape[::-1] if flipped else mapped.shape

    def read(axis: int, start: int, stop: int) -> Array:
        slab = np.empty((*shape[:axis], stop - start, *shape[axis + 1 :]), dtype)
        stride = math.prod(shape[axis + 1 :]) * dtype.itemsize
        with path.open("rb") as file:
            for index, run in enumerate(slab.reshape(math.prod(shape[:axis]), -1)):
                file.seek(offset + (index * shape[axis] + start) * stride)
                if file.readinto(run.view(np.uint8)) < run.nbytes:
                    raise InputError("the file is cut short")
        return slab

    return _Stored(shape, dtype, read, flipped)


def _hdf5(path: Path, variable: str | None, *, matlab: bool) -> _Stored:
    with h5py.File(path) as file:
        names: list[str] = []
        file.visit(names.append)
        name = _chosen([n for n in names if getattr(file[n], "ndim", 0) == 3], variable)
        data = file[name]
        if data.external or data.is_virtual:
            raise InputError(f"{name} is stored in other files, which are not followed")

        def read(axis: int, start: int, stop: int) -> Array:
            with h5py.File(path) as again:
                return _part(again[name], axis, start, stop)

        return _Stored(data.shape, data.dtype, read, matlab, data.chunks, _placement(data.attrs))


def _placement(attributes: Any) -> Placement | None:
    if "origin_mm" not in attributes and "steps_mm" not in attributes:
        return None
    origin, steps = (np.array(attributes.get(k, []), float) for k in ("origin_mm", "steps_mm"))
    if origin.shape != (2,) or steps.shape != (2, 2) or not np.isfinite(origin + steps).all():
        raise InputError("origin_mm must be (z, r), and steps_mm two rows of (z, r)")
    if np.linalg.matrix_rank(steps) < 2:
        raise InputError("the two rows of steps_mm must differ in direction")
    return Placement(origin * 1e-3, steps * 1e-3)


def _mat(path: Path, variable: str | None) -> _Stored:
    from scipy.io import whosmat

    listed = whosmat(path, appendmat=False)
    shapes = {name: s for name, s, kind in listed if len(s) == 3 and kind in _MAT_NUMBERS}
    name = _chosen(list(shapes), variable)
    if math.prod(shapes[name]) > MAX_LOADED_VOXELS:
        raise InputError(f"over {MAX_LOADED_VOXELS} voxels: save it with -v7.3, or as .npy")
    voxels = np.reshape(load_mat(path, name)[name], shapes[name])
    return _Stored(voxels.shape, voxels.dtype, partial(_part, voxels))
