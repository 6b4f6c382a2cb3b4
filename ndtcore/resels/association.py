"""From each channel's own voxels to resels that all channels share (sections 3a and 4).

The section is cut into cells, and each cell's line along the third axis into a whole number of
resels. A resel's amplitude is that of its highest voxel.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.volumes import Volume
from ndtcore.resels.field import Field
from ndtcore.resels.maxima import resel_maxima, section_of
from ndtcore.resels.sizing import Symmetry, check_one_grid, pitches
from ndtcore.threads import Watch

MAX_RINGS, MAX_RESELS, MAX_AMPLITUDES, MAX_CHANNELS = 40_000, 5_000_000, 60_000_000, 64
LEAST_MEMBERS = 8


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
    if symmetry == "parts" and parts < LEAST_MEMBERS:
        raise InputError(f"a noise model needs {LEAST_MEMBERS} parts, not {parts}")
    if symmetry == "rings":
        return _rings(volumes, size, watch)
    check_one_grid(volumes)
    pitch, shape = pitches(volumes[0], "planes"), volumes[0].shape
    voxels = np.ceil(size / pitch - 1e-6).clip(1, shape)
    corner = volumes[0].placement.origin - pitch[:2] / 2
    section, count = section_of(volumes, (voxels * pitch)[:2], corner), int(shape[2] // voxels[2])
    starts = count * np.arange(len(section.cells) + 1)
    _check_size(len(np.unique(section.cells[:, 0])), parts * starts[-1], len(volumes) // parts)
    first, width = np.arange(count) * shape[2] // count, -(-shape[2] // count)
    y = np.tile((first + (width - 1) / 2) * pitch[2], len(section.cells))
    z, x = np.repeat(section.centres, count, axis=0).T
    extent = np.array([voxels[1] * pitch[1], shape[2] / count * pitch[2], voxels[0] * pitch[0]])
    amplitude = resel_maxima(volumes, section, starts, watch)
    rows, firsts = np.unique(section.cells[:, 0], return_index=True)
    layout = np.append(starts[firsts], starts[-1]), rows[:, None], np.column_stack([x, y, z])
    if symmetry == "parts":
        return _population(volumes, amplitude, layout[2], extent, parts)
    return _field(volumes, amplitude, *layout, extent)


def _rings(volumes: Sequence[Volume], size: Array, watch: Watch) -> Field:
    section = section_of(volumes, size[:2], np.zeros(2))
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
    amplitude = resel_maxima(volumes, section, starts, watch)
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


def _field(
    volumes: Sequence[Volume],
    amplitude: Array,
    starts: Array,
    cells: Array,
    position: Array,
    extent: Array,
) -> Field:
    if (least := np.diff(starts).min()) < LEAST_MEMBERS:
        raise InputError(f"a noise model needs {LEAST_MEMBERS} resels in a plane, not {least}")
    seen = np.minimum.reduceat(amplitude, starts[:-1], axis=1) >= 0
    touched = np.maximum.reduceat(amplitude, starts[:-1], axis=1) >= 0
    for volume, whole, some in zip(volumes, seen, touched, strict=False):
        if (some & ~whole).any() or not whole.any():
            raise InputError(
                f"{volume.name}: too many voxels are NaN; a ring, plane or place must be scanned "
                "throughout or not at all"
            )
    return Field(amplitude.clip(0, out=amplitude), starts, seen, cells, position, extent)
