"""Each resel's highest voxel. The section is cut into cells, and each holds a line of resels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numpy.lib.stride_tricks import as_strided

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.volumes import Volume
from ndtcore.resels.preparation import amplitudes
from ndtcore.threads import Watch

MAX_LINES = 2**24
_MIDDLE = 2**30  # lets a cell's row and column, of either sign, share one number


@dataclass(frozen=True)
class Section:
    """`lines` gives each volume's lines their cell, or -1. `centres` are in metres."""

    cells: Array
    centres: Array
    lines: list[Array]


def section_of(volumes: Sequence[Volume], size: Array, corner: Array) -> Section:
    """The cells that hold voxels, of a grid that has a corner at `corner`."""
    if sum(volume.shape[0] * volume.shape[1] for volume in volumes) > MAX_LINES:
        raise InputError(f"depths times probe steps, over all volumes, are over {MAX_LINES}")
    codes = []
    for volume in volumes:
        cell = np.floor((volume.placement.section(volume.shape) - corner) / size + 1e-6)
        code = (cell.astype(np.int64) + _MIDDLE) @ [2 * _MIDDLE, 1]
        codes.append(code if volume.gate is None else np.where(volume.gate, code, -1))
    used = np.unique(np.concatenate([np.unique(code[code >= 0]) for code in codes]))
    cells = np.column_stack(np.divmod(used, 2 * _MIDDLE)) - _MIDDLE
    lines = [np.where(code < 0, -1, np.searchsorted(used, code)).astype(np.int32) for code in codes]
    return Section(cells, corner + (cells + 0.5) * size, lines)


def resel_maxima(
    volumes: Sequence[Volume], section: Section, starts: Array, watch: Watch = iter
) -> Array:
    """(volumes, resels), and -1 where a volume has no voxel."""
    highest = np.full((len(volumes), starts[-1]), -1, np.float32)
    for number, span in watch([(n, s) for n, volume in enumerate(volumes) for s in volume.spans()]):
        volume, lines, first = volumes[number], section.lines[number], span[0]
        if volume.split == 1:
            lines, first = lines[:, slice(*span)], 0
        cells, slab = lines.ravel(), amplitudes(volume, span)
        order, (voxels, offsets) = np.argsort(cells), _flattened(slab)
        merged, by_cell = np.empty(slab.shape[2], slab.dtype), (cells[order], offsets[order])
        _raise_to(highest[number], voxels, *by_cell, merged, starts, first, volume.shape[2])
    return highest


def _flattened(slab: Array) -> tuple[Array, Array]:
    """The memory that the slab spans, and where each line starts in it, to spare a copy."""
    if slab.strides[2] != slab.itemsize or min(slab.strides) < 0:
        slab = slab.copy()
    down, across = (np.arange(slab.shape[k]) * (slab.strides[k] // slab.itemsize) for k in (0, 1))
    offsets = np.add.outer(down, across).ravel().astype(np.uint64)
    size = int(offsets[-1]) + slab.shape[2]
    return as_strided(slab, (size,), (slab.itemsize,), writeable=False), offsets


@njit(cache=True, nogil=True, error_model="numpy")
def _raise_to(
    highest: Array,
    voxels: Array,
    cells: Array,
    offsets: Array,
    merged: Array,
    starts: Array,
    first: int,
    length: int,
) -> None:
    """A cell's lines are merged first, four at a time, so that memory is read in four streams."""
    place, size = 0, np.uint64(len(merged))
    while place < len(cells):
        cell, last = cells[place], place
        while last + 1 < len(cells) and cells[last + 1] == cell:
            last += 1
        if cell >= 0:
            for at in range(place, last + 1, 4):
                a, b = offsets[at], offsets[min(at + 1, last)]
                c, d = offsets[min(at + 2, last)], offsets[min(at + 3, last)]
                for k in range(size):
                    top = _higher(
                        _higher(voxels[a + k], voxels[b + k]), _higher(voxels[c + k], voxels[d + k])
                    )
                    merged[k] = top if at == place else _higher(merged[k], top)
            _raise_ring(highest[starts[cell] : starts[cell + 1]], merged, first, length)
        place = last + 1


@njit(inline="always")
def _higher(old: Any, new: Any) -> Any:
    """NaN gives way to any number."""
    return new if (new > old) | (old != old) else old


@njit(cache=True, nogil=True, error_model="numpy")
def _raise_ring(ring: Array, line: Array, first: int, length: int) -> None:
    """`line` starts at `first` of the `length` voxels in a whole one.

    All resels of a ring take equally many voxels, so that their noise is alike. Neighbours may
    then share one.
    """
    count, stop = len(ring), first + len(line)
    width, (step, extra) = -(-length // count), divmod(length, count)
    lowest = max(0, (first - width) * count // length)
    start, rest = divmod(lowest * length, count)
    for member in range(lowest, min(count, -(-stop * count // length))):
        best = ring[np.uint64(member)]
        for voxel in range(max(start, first) - first, min(start + width, stop) - first):
            value = np.float32(line[np.uint64(voxel)])
            best = value if value > best else best
        ring[np.uint64(member)] = best
        carry = rest + extra >= count
        start, rest = start + step + carry, rest + extra - count * carry
