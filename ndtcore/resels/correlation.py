"""Correlation lengths: the full width at half maximum of the autocorrelation (section 3a)."""

import numpy as np
from scipy import ndimage

from ndtcore.arrays import Array, Mask
from ndtcore.io.volumes import Volume
from ndtcore.resels.preparation import amplitudes

_SAMPLE = (256, 64, 128)  # voxels, from the middle of a volume
_REFLECTOR = 4.0  # medians; Rayleigh noise passes it once in 65,000 voxels
_MARGIN = 7  # voxels across the block that is left out around a reflector


def middle(volume: Volume) -> tuple[slice, ...]:
    return tuple(
        slice(max(0, (whole - most) // 2), min(whole, (whole + most) // 2))
        for whole, most in zip(volume.shape, _SAMPLE, strict=True)
    )


def sample_of(volume: Volume) -> Array:
    """The amplitudes in its middle."""
    crop = middle(volume)
    across = tuple(slice(None) if axis == volume.split else c for axis, c in enumerate(crop))
    spans = volume.spans(crop[volume.split].start, crop[volume.split].stop)
    return np.concatenate(
        [amplitudes(volume, s)[across].astype(np.float32) for s in spans], volume.split
    )


def correlation_lengths(
    volume: Volume, *, planes: bool = False, usual: Array | None = None
) -> Array:
    """In voxels along each axis, and at least 1. Noise is alike along rings, or over `planes`.

    `usual` is the mean sample of a population, whose fixed echoes are then no part of the noise.
    """
    sample = sample_of(volume)
    if usual is not None:
        sample /= np.where(usual > 0, usual, np.nan)
    valid = ~np.isnan(sample)
    if volume.gate is not None:
        valid &= volume.gate[middle(volume)[:2]][..., None]
    noise, valid = _noise(np.nan_to_num(sample), valid, planes)
    return np.array([_width(noise, valid, axis) for axis in range(3)])


def _noise(sample: Array, valid: Mask, planes: bool) -> tuple[Array, Mask]:
    """Levelled, with no slow gain and no mean, and zero where there are reflectors."""
    level = np.median(sample, axis=(1, 2) if planes else 2, keepdims=True)
    valid = valid & (level > 0)
    levelled = sample / np.where(level > 0, level, 1)
    typical = np.median(level[level > 0]) if level.any() else 0
    reflectors = valid & ((levelled > _REFLECTOR) | (level > _REFLECTOR * typical))
    valid &= ~ndimage.maximum_filter(reflectors, _MARGIN)
    total, count = (
        ndimage.uniform_filter1d(values.sum(axis=(0, 1), dtype=float), sample.shape[2] // 8 + 1)
        for values in (levelled * valid, valid)
    )
    gain = total.clip(1e-9) / count.clip(1e-9)
    return np.where(valid, levelled / gain.astype(np.float32) - 1, 0), valid


def _width(noise: Array, valid: Mask, axis: int) -> float:
    noise, valid = np.moveaxis(noise, axis, 0), np.moveaxis(valid, axis, 0)

    def covariance(lag: int) -> float:
        end = len(noise) - lag
        pairs = np.count_nonzero(valid[lag:] & valid[:end])
        return float((noise[lag:] * noise[:end]).sum(dtype=float) / max(pairs, 1))

    before = variance = covariance(0)
    if variance < 1e-10:
        return 1.0
    for lag in range(1, len(noise) // 2 + 1):
        if (after := covariance(lag)) <= variance / 2:
            return max(1.0, 2 * (lag - (variance / 2 - after) / (before - after)))
        before = after
    return float(len(noise))
