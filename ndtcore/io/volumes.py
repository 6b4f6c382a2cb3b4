"""Scanned volumes in .npy, HDF5 and .mat files, read a slab at a time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError, parsing
from ndtcore.io.volume_files import Stored, open_stored

SLAB_VOXELS = 2**22
MAX_SLICE_VOXELS = 2**24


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
    gate:  which of the (depths, steps) lie in the part; all by default
    """

    name: str
    shape: tuple[int, ...]
    read: Callable[[int, int], Array]
    placement: Placement
    split: int = 1
    gate: Mask | None = None

    def spans(self, start: int = 0, stop: int | None = None) -> list[tuple[int, int]]:
        """The start and stop of each slab."""
        stop = self.shape[self.split] if stop is None else stop
        slice_voxels = math.prod(self.shape) // self.shape[self.split]
        thickness = max(1, SLAB_VOXELS // slice_voxels)
        return [(first, min(first + thickness, stop)) for first in range(start, stop, thickness)]


def in_memory(name: str, voxels: Array, placement: Placement, gate: Mask | None = None) -> Volume:
    return Volume(name, voxels.shape, lambda a, b: voxels[:, a:b], placement, gate=gate)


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
        stored = open_stored(path, variable)
        if not (placement := _placement(stored) or placement):
            raise InputError("the size of its voxels is not known: give --voxel-mm")
        order = [2 - axis if stored.flipped else axis for axis in axes]
        shape, slowest = tuple(stored.shape[axis] for axis in order), min(order[1:])
        if shape[0] * max(shape[1:]) > MAX_SLICE_VOXELS:
            raise InputError(f"a B-scan is larger than the limit of {MAX_SLICE_VOXELS} voxels")

    def read(start: int, stop: int) -> Array:
        with parsing(path, "a whole volume"):
            return stored.read(slowest, start, stop).transpose(order)

    name = f"{path}, {variable}" if variable else str(path)
    return Volume(name, shape, read, placement, order.index(slowest))


def _placement(stored: Stored) -> Placement | None:
    if not stored.attributes:
        return None
    origin, steps = (
        np.array(stored.attributes.get(key, []), float) for key in ("origin_mm", "steps_mm")
    )
    if origin.shape != (2,) or steps.shape != (2, 2) or not (abs(origin) + abs(steps) < 1e5).all():
        raise InputError("origin_mm must be (z, r), and steps_mm two rows of (z, r), under 100 m")
    if np.linalg.matrix_rank(steps, tol=1e-4) < 2:
        raise InputError("the two rows of steps_mm must differ in direction")
    return Placement(origin * 1e-3, steps * 1e-3)
