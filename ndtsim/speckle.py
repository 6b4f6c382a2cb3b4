"""Multi-view images of grain noise, drawn directly: correlated complex speckle, with flaws."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from ndtcore.arrays import Array
from ndtcore.grid import Grid
from ndtcore.ultrasound.rays import PATHS, views

WAVELENGTH = {"L": 0.94e-3, "T": 0.45e-3}  # copper at 5 MHz, from Table 2 of the multi-view paper
_WIDTHS = np.array([0.8, 0.5])  # wavelengths across and along the beam: some hundreds of cells


@dataclass(frozen=True)
class Speckle:
    """The truth about one inspection, the same for all its records. Images are (views, z, x).

    scale:     the Rayleigh parameter sigma(r)
    artefacts: complex ghosts of the walls
    shape:     matrices A, (views, 2, 2): the correlation at a lag d is exp(-d.A.d / 2)
    spectrum:  the filters that give white noise that correlation
    shared:    the share of each view's power that comes from grains seen by all views
    """

    grid: Grid
    scale: Array
    artefacts: Array
    shape: Array
    spectrum: Array
    shared: float


def draw_speckle(
    rng: np.random.Generator,
    grid: Grid,
    *,
    trend_db: float = 10.0,
    artefacts: int = 8,
    shared: float = 0.0,
) -> Speckle:
    """Views differ in level by up to 20 dB, and each falls by up to `trend_db` over the region."""
    last_legs = [(PATHS[out][-1], PATHS[back][-1]) for out, back in views(PATHS).values()]
    wavelengths = np.array([(WAVELENGTH[a] + WAVELENGTH[b]) / 2 for a, b in last_legs])
    count, side = len(wavelengths), np.ptp(grid.points, axis=(0, 1))
    shape = np.array([_ellipse(_WIDTHS * w, rng.uniform(-1, 1)) for w in wavelengths])
    share = (grid.points - grid.points.mean(axis=(0, 1))) / side
    level_db = rng.uniform(-10, 10, count) + share @ rng.uniform(-trend_db / 2, 0, (2, count))
    scale = 10 ** (np.moveaxis(level_db, -1, 0) / 20)
    ghosts = np.zeros(scale.shape, complex)
    for view in rng.integers(count, size=artefacts):
        centre = grid.points[0, 0] + side * rng.uniform(size=2)
        streak = _ellipse(np.array([side[0] / 6, wavelengths[view] / 2]), rng.uniform(-0.7, 0.7))
        ghosts[view] += 10 ** (rng.uniform(20, 40) / 20) * _blob(grid.points - centre, streak)
    return Speckle(grid, scale, ghosts * scale, shape, _spectrum(shape, grid), shared)


def draw_views(rng: np.random.Generator, speckle: Speckle, *, texture: float = 0.0) -> Array:
    """One flaw-free record.

    `texture` is the standard deviation of ln sigma between patches of coarser and finer grains.
    Above 0 the amplitudes are no longer Rayleigh.
    """
    count, *padded = speckle.spectrum.shape
    white = rng.standard_normal((count + 1, *padded, 2), np.float32).view(np.complex64)[..., 0]
    mixed = (1 - speckle.shared) ** 0.5 * white[1:] + speckle.shared**0.5 * white[0]
    rows, columns = speckle.grid.shape
    field = fft.ifft2(mixed * speckle.spectrum, norm="ortho")[:, :rows, :columns]
    if texture:
        patches = _spectrum(_ellipse(np.full(2, 1e-3), 0.0)[None], speckle.grid)[0]
        noise = rng.standard_normal((*padded, 2)).view(complex)[..., 0]
        field *= np.exp(texture * fft.ifft2(noise * patches, norm="ortho").real[:rows, :columns])
    return np.asarray(field * speckle.scale + speckle.artefacts, np.complex64)


def flaw_views(
    rng: np.random.Generator,
    speckle: Speckle,
    position: Array,
    snr: Array,
    *,
    misregistration: float = 0.0,
) -> Array:
    """What a flaw adds: `snr` times sigma in each view, so that its amplitude is Rician.

    Each view shows it displaced by `misregistration` metres, r.m.s. along each axis.
    """
    places = position + misregistration * rng.standard_normal((len(snr), 2))
    amplitudes = snr * np.exp(2j * np.pi * rng.uniform(size=len(snr)))
    points, added = speckle.grid.points, np.zeros(speckle.scale.shape, np.complex64)
    for view in np.flatnonzero(snr):
        spot = _blob(points - places[view], speckle.shape[view])
        added[view] = amplitudes[view] * spot * speckle.scale[view]
    return added


def _ellipse(widths: Array, angle: float) -> Array:
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return np.asarray(turn / widths**2 @ turn.T)


def _blob(lags: Array, shape: Array) -> Array:
    return np.asarray(np.exp(-(lags @ shape * lags).sum(axis=-1) / 2))


def _spectrum(shapes: Array, grid: Grid) -> Array:
    """On a padded grid, so that opposite edges of the image are not correlated."""
    sizes = [fft.next_fast_len(size + int(4e-3 / grid.step)) for size in grid.shape]
    lags = Grid(*(fft.fftfreq(size) * size * grid.step for size in sizes[::-1])).points
    power = fft.fft2([_blob(lags, shape) for shape in shapes]).real.clip(0)
    return np.asarray(np.sqrt(power), np.float32)
