"""Registered hits drawn without images, for cheap replicates.

Pixels are simulated only next to marks. Elsewhere the peaks of Gaussian noise are drawn from
their law, at Table 2's rate.
"""

import numpy as np
from scipy import ndimage, special

from ndtcore.arrays import Array
from ndtsim.ring.scene import View, bump, crossings, level_at
from ndtsim.ring.settings import Ring

_THRESHOLD = float(special.ndtri(0.99))

# As measured on the preprocessed images: the blur of the noise along a scan line in pixels, and
# the mean number of neighbouring lines on which one peak of noise is a hit.
_BLUR = {"ET": 3.3, "MFL": 2.4, "TT": 0.5}
_RUN = {"ET": 1.1, "MFL": 1.7, "TT": 1.4}


def draw_hits(rng: np.random.Generator, ring: Ring, view: View) -> tuple[Array, Array]:
    """Positions on the ring, (hits, 2), and weights. Hits lie on the sensor's pixels."""
    modality = view.modality
    width, height = modality.pixels(ring)
    marked = _mark_hits(rng, ring, view)
    expected = modality.hit_rate * width * height - len(marked[0])
    parts = zip(marked, _noise_hits(rng, ring, view, max(expected, 0)), strict=True)
    row, column, weight = map(np.concatenate, parts)
    pixel, first = np.unique(row * width + column % width, return_index=True)
    row, column = np.divmod(pixel, width)
    scanned = (row < height) & ~np.isin(row, modality.skipped_rows(ring))
    position = (np.column_stack([column, row]) + 0.5) * modality.pitch_on(ring)
    return position[scanned], weight[first][scanned]


def _mark_hits(rng: np.random.Generator, ring: Ring, view: View) -> tuple[Array, Array, Array]:
    at = crossings(view, ring, view.modality.width / 2)
    white = rng.standard_normal(at.offset.shape)
    noise = ndimage.gaussian_filter1d(white, _BLUR[view.modality.name], mode="wrap")
    noise *= level_at(view, ring, at.row, at.column) / (noise.std() if noise.size else 1)
    signal = at.snr * bump(at.offset, view.modality)
    line = signal + noise
    inner = line[:, 1:-1]
    peak = (inner > _THRESHOLD) & (inner > line[:, :-2]) & (inner >= line[:, 2:])
    peak &= signal[:, 1:-1] > 0.1  # elsewhere the noise has its own hits
    return at.row[peak.nonzero()[0], 0], at.column[:, 1:-1][peak], inner[peak]


def _noise_hits(
    rng: np.random.Generator, ring: Ring, view: View, expected: float
) -> tuple[Array, Array, Array]:
    """By Rice's formula, peaks above u come at a rate that goes as exp(-u² / 2 level²)."""
    run, level = _RUN[view.modality.name], view.level.ravel()
    rate = np.exp(-(_THRESHOLD**2) / (2 * level**2))
    cell = np.repeat(np.arange(len(level)), rng.poisson(expected / run * rate / rate.sum()))
    corner = np.column_stack(np.unravel_index(cell, view.level.shape))
    share = (corner + rng.random(corner.shape)) / view.level.shape
    row, column = (share * view.modality.pixels(ring)[::-1]).astype(int).T
    lengths = rng.geometric(1 / run, len(cell))
    peak = np.repeat(np.arange(len(cell)), lengths)
    step = np.arange(len(peak)) - (np.cumsum(lengths) - lengths)[peak]
    excess = 2 * level[cell[peak]] ** 2 * rng.standard_exponential(len(peak))
    return row[peak] + step, column[peak], np.sqrt(_THRESHOLD**2 + excess)
