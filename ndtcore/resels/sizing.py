"""The size of a resel: the larger of the correlation length and the registration error."""

from collections.abc import Sequence
from itertools import cycle
from typing import Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.io.volumes import Volume
from ndtcore.resels.correlation import correlation_lengths, middle, sample_of

Symmetry: TypeAlias = Literal["rings", "planes", "parts"]

_USUAL_PARTS = 8


def pitches(volume: Volume, symmetry: Symmetry) -> Array:
    """The length of a step along each axis; round a ring, in the middle of the volume."""
    placement, third = volume.placement, volume.placement.pitch
    if symmetry == "rings":
        centre = [(part.start + part.stop - 1) / 2 for part in middle(volume)[:2]]
        third = 2 * np.pi * (placement.origin + centre @ placement.steps)[1] / volume.shape[2]
    return np.append(np.linalg.norm(placement.steps, axis=1), third)


def measured_lengths(volumes: Sequence[Volume], symmetry: Symmetry, channels: int = 1) -> Array:
    """Each volume's correlation lengths in metres, along its own axes. A part has `channels`."""
    usual: list[Array | None] = [None] * channels
    if symmetry == "parts":
        check_one_grid(volumes)
        usual = [
            np.mean([sample_of(v) for v in volumes[c::channels][:_USUAL_PARTS]], axis=0)
            for c in range(channels)
        ]
    return np.array(
        [
            correlation_lengths(volume, planes=symmetry != "rings", usual=own)
            * pitches(volume, symmetry)
            for volume, own in zip(volumes, cycle(usual))
        ]
    )


def check_one_grid(volumes: Sequence[Volume]) -> None:
    for volume in volumes:
        if volume.shape != volumes[0].shape:
            raise InputError(
                f"{volume.name}: its shape is {volume.shape}, and that of {volumes[0].name} is "
                f"{volumes[0].shape}; planes and parts need one grid"
            )


def resel_size(
    volumes: Sequence[Volume], lengths: Array, registration: float, symmetry: Symmetry
) -> Array:
    """Along z, r or x, and the ring or y: the most that any channel needs, in whole voxels."""
    size = np.full(3, registration)
    for volume, length in zip(volumes, lengths, strict=True):
        pitch = pitches(volume, symmetry)
        voxels = np.ceil(length / pitch - 1e-6)
        spans = np.abs(volume.placement.steps) * voxels[:2, None]
        size = np.maximum(size, [*spans.max(axis=0), voxels[2] * pitch[2]])
    return size
