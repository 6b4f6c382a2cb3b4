"""What the paper's log-linear level misses. This is not in the paper.

A view also gathers grain noise along other paths, which lifts bands and corners of it by several
decibels. Left alone, those places cause most false calls.
"""

import numpy as np
from scipy import fft

from ndtcore.arrays import Array, Mask

# Standard deviations along (z, x) as shares of the region: patches, bands, and rows by a wall.
_WINDOWS = np.array([[1 / 8, 1 / 8], [1 / 40, 1 / 5], [1 / 18, 1 / 18], [1 / 200, 1 / 4]])
_HIGHEST = 8.0  # a pixel counts as no more than this
_ECHO = 5.0  # a speckle cell this far over the level is a wall's echo, and not noise
_CLEAR = 3.0  # standard errors
_GATHERED = 5.0  # errors gather in a few places, where false calls do too; set on simulated records
_TOGETHER = 1.5  # also set on simulated records


def local_level(levelled: Array, valid: Mask, rates: Array, frames: float) -> tuple[Array, float]:
    """A factor on one view's mean intensity, and the variance of its error.

    `levelled` is the mean over `frames`, NaN where there are no data, and `rates` its roughness.
    Each window's mean is shrunk towards 1 by the share of it that speckle alone would give. Masked
    pixels count too: they were chosen for being high, and the rest would read low without them.
    """
    level, error, known = np.ones(valid.shape), 0.0, np.isfinite(levelled)
    cell = np.sqrt(np.pi / rates[::-1] / 2)
    known &= valid | (_smooth(np.minimum(np.nan_to_num(levelled), 4 * _ECHO), cell) < _ECHO)
    for window in np.maximum(_WINDOWS * valid.shape, 0.6):
        weight = np.maximum(_smooth(known.astype(float), window), 0.05)
        excess = np.where(known, np.minimum(levelled / level, _HIGHEST) - 1, 0)
        excess = _smooth(excess, window) / weight
        values = np.sqrt(1 + 4 * np.minimum(rates[::-1], np.pi) * window**2).prod()
        chance = 1 / (values * frames * weight)
        windows = valid.sum() / (2 * np.pi * window.prod())
        spread = np.mean(np.minimum(excess**2, _CLEAR**2 * chance)[valid])
        real = max(spread - chance[valid].mean() * (1 + 2 * np.sqrt(2 / windows)), 0)
        standing_out = (excess / np.sqrt(chance) - _CLEAR + 0.5).clip(0, 1)
        share = real / (real + chance)
        level *= np.maximum(1 + np.maximum(share, standing_out) * excess, 0.1)
        error = max(error, float(np.mean((share * chance)[valid])))
    return level, _GATHERED * error


def wall_margin(levelled: Array, valid: Mask, rate: float, frames: float) -> Array:
    """A factor on the intensity of each row, for views (views, z, x) that count as `frames`.

    Within a wavelength of a wall, direct and skip paths merge. Each view then gains the others'
    noise, which lifts them all and makes them rise and fall together. The margin covers the second.
    """
    level = np.sum(levelled, axis=(0, 2), where=valid) / np.maximum(valid.sum(axis=(0, 2)), 1)
    values = np.maximum(valid.any(axis=0).sum(axis=1), 1) * np.sqrt(min(rate / np.pi, 1))
    return np.asarray(np.maximum(level - 2 / np.sqrt(frames * values), 1) ** _TOGETHER)


def _smooth(image: Array, widths: Array) -> Array:
    """A Gaussian window, with zeros beyond the edges."""
    for axis, (size, width) in enumerate(zip(image.shape, widths, strict=True)):
        length = fft.next_fast_len(size + int(4 * width), real=True)
        gain = np.exp(-2 * (np.pi * width * fft.rfftfreq(length)) ** 2)
        spectrum = fft.rfft(image, length, axis) * np.expand_dims(gain, 1 - axis)
        image = fft.irfft(spectrum, length, axis).take(np.arange(size), axis)
    return image
