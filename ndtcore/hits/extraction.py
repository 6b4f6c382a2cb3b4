"""From a preprocessed image to hits (section 3.2)."""

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError

_FEWEST_PIXELS = 100


def confidence(intensity: Array, background: Array) -> Array:
    """The share of the flaw-free background that lies below each intensity."""
    return np.searchsorted(np.sort(background), intensity) / len(background)


def extract_hits(
    image: Array, pitch: Array, flaw_free: Mask, *, level: float = 0.99, periodic: bool = True
) -> tuple[Array, Array]:
    """Positions (hits, 2) and SNR of the maxima along x whose confidence exceeds `level`.

    `image` is (y, x), with NaN where not scanned and the corner of its first pixel at the origin.
    """
    background = image[flaw_free & ~np.isnan(image)]
    if len(background) < _FEWEST_PIXELS or not np.ptp(background):
        raise InputError(f"the flaw-free area needs {_FEWEST_PIXELS} scanned pixels, with noise")
    padded = np.pad(image, ((0, 0), (1, 1)), mode="wrap" if periodic else "reflect")
    peak = ~(image <= padded[:, :-2]) & ~(image < padded[:, 2:])  # NaN hides no neighbour
    rows, columns = np.nonzero(peak & (image >= np.quantile(background, level, method="lower")))
    intensity = image[rows, columns]
    kept = confidence(intensity, background) > level
    snr = (intensity - background.mean(dtype=float)) / background.std(dtype=float)
    return ((np.column_stack([columns, rows]) + 0.5) * pitch)[kept], snr[kept]
