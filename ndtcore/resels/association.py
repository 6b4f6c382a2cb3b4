"""From each channel's own voxels to resels that all channels share (sections 3a and 4).

The section is cut into cells, and each cell's line along the third axis into a whole number of
resels. A resel's amplitude is that of its highest voxel.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numba import njit

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.volumes import Volume
from ndtcore.resels.field import Field
from ndtcore.resels.preparation import amplitudes
from ndtcore.resels.sizing import Symmetry, pitches
from ndtcore.threads import Watch

MAX_RINGS, MAX_RESELS, MAX_AMPLITUDES, MAX_CHANNELS = 40_000, 5_000_000, 60_000_000, 64
MAX_LINES = 2**24
LEAST_MEMBERS = 8
_MIDDLE = 2**30  # lets a cell's row and column, of either sign, share one number


@dataclass(frozen=True)
class _Section:
    """`lines` gives each volume's lines their cell, or -1. `centres` are in metres."""

    cells: Array
    centres: Array
    lines: list[Array]


def associate(
    volumes: Sequence[Volume],
    size: Array,
    symmetry: Symmetry = "rings",
    *,
    parts: int = 1,
    watch: Watch = iter,
) -> Field:
    """`size` is a resel's, along z, r or x, and the ring or y. A population's volumes come
    part by part, each with its channels in the same order.
    """
    if len(volumes) > MAX_CHANNELS * parts:
        raise InputError(f"there are more than {MAX_CHANNELS} channels")
    if symmetry == "rings":
        return _rings(volumes, size, watch)
    pitch, shape = _shared_grid(volumes), volumes[0].shape
    voxels = np.ceil(size / pitch - 1e-6).clip(1, shape)
    corner = volumes[0].placement.origin - pitch[:2] / 2
    section, count = _section(volumes, (voxels * pitch)[:2], corner), int(shape[2] // voxels[2])
    starts = count * np.arange(len(section.cells) + 1)
    _check_size(len(np.unique(section.cells[:, 0])), parts * starts[-1], len(volumes) // parts)
    first, width = np.arange(count) * shape[2] // count, -(-shape[2] // count)
    y = np.tile((first + (width - 1) / 2) * pitch[2], len(section.cells))
    z, x = np.repeat(section.centres, count, axis=0).T
    extent = np.array([voxels[1] * pitch[1], shape[2] / count * pitch[2], voxels[0] * pitch[0]])
    amplitude = _maxima(volumes, section, starts, watch)
    rows, firsts = np.unique(section.cells[:, 0], return_index=True)
    layout = np.append(starts[firsts], starts[-1]), rows[:, None], np.column_stack([x, y, z])
    if symmetry == "parts":
        return _population(volumes, amplitude, layout[2], extent, parts)
    return _field(volumes, amplitude, *layout, extent)


def _rings(volumes: Sequence[Volume], size: Array, watch: Watch) -> Field:
    section = _section(volumes, size[:2], np.zeros(2))
    z, radius = section.centres.T
    if radius.min() < 0:
        raise InputError("some voxels lie at a negative radius")
    counts = np.maximum(2 * np.pi * radius // size[2], LEAST_MEMBERS)
    _check_size(len(counts), counts.sum(), len(volumes))
    starts = np.append(0, np.cumsum(counts)).astype(np.int64)
    ring = np.repeat(np.arange(len(counts)), np.diff(starts))
    turn = (np.arange(len(ring)) - starts[ring] + 0.5) / counts[ring]
    around = radius[ring] * np.exp(2j * np.pi * turn)
    position = np.column_stack([around.real, around.imag, z[ring]])
    extent = np.array([size[1:].max(), size[1:].max(), size[0]])
    amplitude = _maxima(volumes, section, starts, watch)
    return _field(volumes, amplitude, starts, section.cells, position, extent)


def _population(
    volumes: Sequence[Volume], amplitude: Array, position: Array, extent: Array, parts: int
) -> Field:
    places = len(position)
    _check_size(places, places * parts, len(volumes) // parts)
    by_place = amplitude.reshape(parts, -1, places).transpose(1, 2, 0).reshape(-1, places * parts)
    numbered = np.column_stack([position.repeat(parts, axis=0), np.tile(np.arange(parts), places)])
    starts, cells = parts * np.arange(places + 1), np.rint((position - position[0]) / extent)
    field = _field(volumes, by_place, starts, cells.astype(int), numbered, extent)
    return replace(field, size=np.append(extent, 0.1))  # so that no two parts touch


def _shared_grid(volumes: Sequence[Volume]) -> Array:
    for volume in volumes:
        if volume.shape != volumes[0].shape:
            raise InputError(
                f"{volume.name}: its shape is {volume.shape}, and that of {volumes[0].name} is "
                f"{volumes[0].shape}; planes and parts need one grid"
            )
    return pitches(volumes[0], "planes")


def _check_size(rings: float, resels: float, channels: int) -> None:
    for what, count, limit in (
        ("rings, planes or places", rings, MAX_RINGS),
        ("resels", resels, MAX_RESELS),
        ("resels times channels", resels * channels, MAX_AMPLITUDES),
    ):
        if count > limit:
            raise InputError(
                f"{count:.0f} {what} are over the limit of {limit}: give a larger --resel-mm"
            )


def _section(volumes: Sequence[Volume], size: Array, corner: Array) -> _Section:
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
    return _Section(cells, corner + (cells + 0.5) * size, lines)


def _maxima(volumes: Sequence[Volume], section: _Section, starts: Array, watch: Watch) -> Array:
    """(volumes, resels), and -1 where a volume has no voxel."""
    highest = np.full((len(volumes), starts[-1]), -1, np.float32)
    for number, span in watch([(n, s) for n, volume in enumerate(volumes) for s in volume.spans()]):
        volume, lines, first = volumes[number], section.lines[number], span[0]
        if volume.split == 1:
            lines, first = lines[:, slice(*span)], 0
        cells, slab = lines.ravel(), amplitudes(volume, span)
        by_cell = slab.reshape(len(cells), -1), cells, np.argsort(cells)
        _raise_to(highest[number], *by_cell, starts, first, volume.shape[2])
    return highest


@njit(cache=True, nogil=True)
def _raise_to(
    highest: Array, lines: Array, cells: Array, order: Array, starts: Array, first: int, length: int
) -> None:
    """A cell's lines are merged first, which vectorises. NaN gives way to any number."""
    merged, current = np.empty_like(lines[0]), -1
    for place, number in enumerate(order):
        cell, line = cells[number], lines[number]
        if cell < 0:
            continue
        fresh, current = cell != current, cell
        for voxel in range(len(line)):
            old, new = merged[voxel], line[voxel]
            merged[voxel] = new if fresh | (new > old) | (old != old) else old
        if place + 1 == len(order) or cells[order[place + 1]] != cell:
            _raise_ring(highest[starts[cell] : starts[cell + 1]], merged, first, length)


@njit(cache=True, nogil=True, error_model="numpy")
def _raise_ring(ring: Array, line: Array, first: int, length: int) -> None:
    """`line` starts at `first` of the `length` voxels in a whole one.

    All resels of a ring take equally many voxels, so that their noise is alike. Neighbours may
    then share one.
    """
    count, stop = len(ring), first + len(line)
    width = -(-length // count)
    for member in range(max(0, (first - width) * count // length), count):
        start = member * length // count
        if start >= stop:
            break
        best = ring[member]
        for voxel in range(max(start, first) - first, min(start + width, stop) - first):
            best = max(best, line[voxel]) if line[voxel] >= 0 else best
        ring[member] = best


def _field(
    volumes: Sequence[Volume],
    amplitude: Array,
    starts: Array,
    cells: Array,
    position: Array,
    extent: Array,
) -> Field:
    if (least := np.diff(starts).min()) < LEAST_MEMBERS:
        raise InputError(
            f"a noise model needs {LEAST_MEMBERS} resels in a plane, or as many parts, not {least}"
        )
    seen = np.minimum.reduceat(amplitude, starts[:-1], axis=1) >= 0
    touched = np.maximum.reduceat(amplitude, starts[:-1], axis=1) >= 0
    for volume, whole, some in zip(volumes, seen, touched, strict=False):
        if (some & ~whole).any() or not whole.any():
            raise InputError(
                f"{volume.name}: too many voxels are NaN; a ring, plane or place must be scanned "
                "throughout or not at all"
            )
    return Field(amplitude.clip(0, out=amplitude), starts, seen, cells, position, extent)
