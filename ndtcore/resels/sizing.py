"""The size of a resel: the larger of the correlation length and the registration error."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array
from ndtcore.io.volumes import Volume
from ndtcore.resels.correlation import correlation_lengths, middle

Symmetry: TypeAlias = Literal["rings", "planes", "parts"]


def pitches(volume: Volume, symmetry: Symmetry) -> Array:
    """The length of a step along each axis; round a ring, in the middle of the volume."""
    placement, third = volume.placement, volume.placement.pitch
    if symmetry == "rings":
        centre = [(part.start + part.stop - 1) / 2 for part in middle(volume)[:2]]
        third = 2 * np.pi * (placement.origin + centre @ placement.steps)[1] / volume.shape[2]
    return np.append(np.linalg.norm(placement.steps, axis=1), third)


def measured_lengths(volume: Volume, symmetry: Symmetry) -> Array:
    """Correlation lengths in metres, along the volume's own axes."""
    lengths = correlation_lengths(volume, planes=symmetry != "rings")
    return np.asarray(lengths * pitches(volume, symmetry))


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
