"""How alike speckle is from pixel to pixel and from view to view, from amplitudes alone."""

import numpy as np

from ndtcore.arrays import Array, Mask


def roughness(intensity: Array, valid: Mask) -> Array:
    """The decay rates (a, b) of the intensity correlation exp(-a dx^2 - b dz^2), per pixel.

    For oblique speckle dz is measured along its lean. `intensity` is (frames, z, x).
    """
    along_x, along_z, falling, rising = (
        _decay(intensity, valid, *lag) for lag in ((0, 1), (1, 0), (1, 1), (1, -1))
    )
    lean = (falling - rising) / 4
    return np.array([along_x, max(along_z - lean**2 / along_x, 0.05 * along_z)])


def _decay(intensity: Array, valid: Mask, dz: int, dx: int) -> float:
    """-ln c, for the correlation c of intensities I and J one lag apart.

    In speckle the mean of |I - J| / (I + J) is s / (1 + s) with s^2 = 1 - c, whatever the level.
    """
    rows, columns = valid.shape
    here = np.s_[..., : rows - dz, max(-dx, 0) : columns - max(dx, 0)]
    there = np.s_[..., dz:, max(dx, 0) : columns - max(-dx, 0)]
    both = valid[here] & valid[there]
    first, second = intensity[here][:, both], intensity[there][:, both]
    contrast = np.mean(np.abs(first - second) / (first + second)) if first.size else 0.5
    return float(-np.log(np.clip(1 - (contrast / (1 - contrast + 1e-9)) ** 2, 0.01, 0.9999)))


def cell_area(rates: Array) -> Array:
    """Pixels per independent value, for the result of `roughness` along the last axis."""
    return np.asarray(np.maximum(np.sqrt(np.pi / rates), 1).prod(axis=-1))


def view_correlation(levelled: Array, valid: Mask, cell: float) -> Array:
    """Correlation of the views' intensities, less what sampling noise alone would show.

    `levelled` is (frames, views, z, x) with a mean of 1. Components under the Marchenko-Pastur
    edge are dropped, so independent views give the identity.
    """
    frames, count = levelled.shape[:2]
    seen = valid.reshape(count, -1).astype(float)
    centred = np.where(valid, levelled - 1, 0).swapaxes(0, 1).reshape(count, -1).astype(float)
    pairs = frames * seen @ seen.T
    covariance = centred @ centred.T / np.maximum(pairs, 1)
    spread = np.sqrt(np.diag(covariance)) + 1e-30
    correlation = covariance / np.outer(spread, spread) * (pairs > 30 * cell)
    np.fill_diagonal(correlation, 1)
    independent_values = max(np.median(pairs[pairs > 0]) / cell, 1)
    edge = (1 + np.sqrt(count / independent_values)) ** 2
    values, vectors = np.linalg.eigh(correlation)
    real = values > edge
    shared = (vectors[:, real] * (values[real] - values[~real].mean())) @ vectors[:, real].T
    shared = shared.clip(0, 1)
    np.fill_diagonal(shared, 1)
    return np.asarray(shared)
