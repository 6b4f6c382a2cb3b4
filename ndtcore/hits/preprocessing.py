"""Each sensor's preprocessing (section 3.2). The paper names the filters; the sizes are ours.

Images are (y, x), with NaN where not scanned, and x runs round the ring. `pitch` is (x, y).
"""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from ndtcore.arrays import Array

_EDGES = "reflect", "wrap"


def eddy_current(image: Array, pitch: Array, *, trend: float = 10e-3, blur: float = 1e-4) -> Array:
    """High-pass and low-pass along each line."""
    level = _high_pass(_filled(image), trend / pitch[0])
    return _as_scanned(ndimage.gaussian_filter1d(level, blur / pitch[0], mode="wrap"), image)


def flux_leakage(image: Array, pitch: Array, *, trend: float = 10e-3, sign: int = 1) -> Array:
    """High-pass, Wiener and Sobel filters. `sign` is that of a groove's flank along x."""
    smooth = wiener(_high_pass(_filled(image), trend / pitch[0]), (3, 3))
    return _as_scanned(sign * ndimage.sobel(smooth, axis=1, mode=_EDGES), image)


def thermography(image: Array, pitch: Array, *, window: tuple[int, int] = (5, 21)) -> Array:
    """Subtraction of the median of a window of pixels (y, x), and a Wiener filter."""
    filled, margin = _filled(image), window[1]
    padded = np.pad(filled, ((0, 0), (margin, margin)), mode="wrap")
    background = ndimage.median_filter(padded, window)[:, margin:-margin]
    return _as_scanned(wiener(filled - background, (3, 1)), image)


PREPROCESSING: dict[str, Callable[..., Array]] = {
    "ET": eddy_current,
    "MFL": flux_leakage,
    "TT": thermography,
}


def wiener(image: Array, window: tuple[int, int]) -> Array:
    """The adaptive filter of MATLAB's wiener2. Unlike SciPy's, it wraps round the ring."""
    mean = ndimage.uniform_filter(image, window, mode=_EDGES)
    variance = ndimage.uniform_filter(image**2, window, mode=_EDGES) - mean**2
    noise = max(float(variance.mean()), 1e-30)
    return np.asarray(mean + (1 - noise / np.maximum(variance, noise)) * (image - mean))


def _high_pass(image: Array, pixels: float) -> Array:
    return np.asarray(image - ndimage.uniform_filter1d(image, int(pixels) | 1, mode="wrap"))


def _filled(image: Array) -> Array:
    """Gaps take the mean of the rest, so that NaN does not spread through the filters."""
    gaps = np.isnan(image)
    return np.where(gaps, image.mean(where=~gaps), image) if gaps.any() else image


def _as_scanned(filtered: Array, image: Array) -> Array:
    filtered[np.isnan(image)] = np.nan
    return filtered
