"""Noise calibration (section 2c): artefact mask, levelling and sigma for each view."""

from dataclasses import dataclass, replace

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.grid import Grid
from ndtcore.multiview.local_level import local_level, wall_margin
from ndtcore.multiview.masks import dilate, unmasked, with_skirts
from ndtcore.multiview.speckle import cell_area, roughness, view_correlation

_FEWEST_CELLS = 12  # independent values under which a view's noise cannot be fitted
_LEAST_KEPT = 0.3  # share of a view at which the mask stops growing
_MOSTLY = 0.6
_TAIL_CHANCE = 0.05  # that pure speckle has a peak taken for an artefact


@dataclass(frozen=True)
class Noise:
    """The noise of each view. Images are (views, z, x); a view that is unusable is all masked.

    sigma:       Rayleigh parameter at the middle of the region, (views,)
    slope:       b of ln sigma(r) = ln sigma + b.r, per metre along (x, z), (views, 2)
    scale:       sigma(r), which is sigma / c(r)
    valid:       m(r): true where there are data and no artefact
    rayleigh:    whether the view passed as Rayleigh speckle with most of its pixels kept
    roughness:   see `speckle.roughness`, (views, 2)
    correlation: of the views' intensities at one pixel, (views, views)
    uncertainty: variance of the fitted ln sigma(r)^2, averaged over the region, (views,)
    """

    sigma: Array
    slope: Array
    scale: Array
    valid: Mask
    rayleigh: Mask
    roughness: Array
    correlation: Array
    uncertainty: Array

    def normalise(self, images: Array) -> Array:
        """x / sigma of eq. 2.2, with NaN where a view is masked."""
        return np.where(self.valid, np.abs(images) / self.scale, np.nan)

    def as_independent(self) -> "Noise":
        """The paper's assumption, in place of the correlation that was measured."""
        return replace(self, correlation=np.eye(len(self.sigma)))


def calibrate(pristine: Array, grid: Grid, *, dilation: float = 0.0, refine: bool = True) -> Noise:
    """Calibrate on flaw-free views, (views, z, x) or (frames, views, z, x); NaN is no data.

    `dilation` widens the masks by that many metres, for artefacts that move (section 6a).
    `refine` adds to the paper's mask and level: see `masks.with_skirts` and `local_level`.
    """
    intensity = np.abs(pristine).reshape(-1, *pristine.shape[-3:]).astype(float) ** 2
    offsets = grid.points - grid.points.mean(axis=(0, 1))
    fits = [_calibrate_view(view, offsets / grid.step, refine) for view in intensity.swapaxes(0, 1)]
    plane, valid, rayleigh, rates = map(np.array, zip(*fits, strict=True))
    used = valid.any(axis=(1, 2))
    if not used.any():
        raise InputError("no view has enough noise to calibrate on: use a larger region")
    sigma, slope = np.sqrt(np.exp(plane[:, 0]) / 2), plane[:, 1:] / (2 * grid.step)
    scale = sigma[:, None, None] * np.exp(np.einsum("vk,zxk->vzx", slope, offsets))
    cell = float(np.median(cell_area(rates[used])))
    correlation = view_correlation(intensity / (2 * scale**2), valid, cell)
    values = np.maximum(len(intensity) * valid.sum(axis=(1, 2)), 1) / cell_area(rates)
    noise = Noise(sigma, slope, scale, valid, rayleigh, rates, correlation, 3 * used / values)
    noise = _with_local_levels(noise, intensity) if refine else noise
    artefacts = ~valid & _has_data(intensity)
    return replace(noise, valid=unmasked(valid, artefacts, dilation / grid.step))


def _with_local_levels(noise: Noise, intensity: Array) -> Noise:
    """Each view's own, and then that which all share, as they do beside a wall."""
    used, frames = np.flatnonzero(noise.valid.any(axis=(1, 2))), len(intensity)
    levelled = intensity.mean(axis=0) / (2 * noise.scale**2)
    levels, errors = np.ones(levelled.shape), np.zeros(len(levelled))
    for view in used:
        own = levelled[view], noise.valid[view], noise.roughness[view]
        levels[view], errors[view] = local_level(*own, frames)
    count, rates = noise.valid.sum(axis=0), np.median(noise.roughness[used], axis=0)
    mean = np.sum(levelled / levels, axis=0, where=noise.valid) / np.where(count, count, np.nan)
    independent = min(1 / noise.correlation[np.ix_(used, used)].mean(), count[count > 0].mean())
    levels *= np.maximum(local_level(mean, count > 0, rates, frames * independent)[0], 1)
    levels *= wall_margin(levelled, noise.valid, rates[0], frames * independent)[:, None]
    return replace(
        noise, scale=noise.scale * np.sqrt(levels), uncertainty=noise.uncertainty + errors
    )


def _has_data(intensity: Array) -> Mask:
    return np.asarray((intensity > 0).all(axis=0))


def _calibrate_view(
    intensity: Array, offsets: Array, skirts: bool
) -> tuple[Array, Mask, bool, Array]:
    """The plane of ln(2 sigma^2), the mask, the verdict on Rayleigh, and the roughness."""
    has_data = _has_data(intensity)
    rates = roughness(intensity, has_data)
    cell = float(cell_area(rates))
    fewest = max(_FEWEST_CELLS * cell / len(intensity), 32)
    if has_data.sum() < fewest:
        return np.zeros(3), np.zeros_like(has_data), False, rates
    design = np.dstack([np.ones(has_data.shape), offsets])
    least = max(fewest, _LEAST_KEPT * has_data.sum())
    valid, rayleigh = _mask_until_rayleigh(intensity, design, has_data, cell, least)
    plane = _likeliest_plane(design[valid], intensity[:, valid])
    if skirts:
        levelled = np.where(has_data, intensity.mean(axis=0), 0) / np.exp(design @ plane)
        trimmed = valid & ~with_skirts(has_data & ~valid, levelled, cell)
        if least <= trimmed.sum() < valid.sum():
            valid, plane = trimmed, _likeliest_plane(design[trimmed], intensity[:, trimmed])
    rayleigh = rayleigh and bool(valid.sum() > _MOSTLY * has_data.sum())
    return plane, valid, rayleigh, roughness(intensity, valid)


def _mask_until_rayleigh(
    intensity: Array, design: Array, valid: Mask, cell: float, least: float
) -> tuple[Mask, bool]:
    """Level, test, and mask the next highest points with a speckle cell around each."""
    share = 0.001
    while True:
        levelled = _levelled(design[valid], intensity[:, valid])[1]
        if _is_rayleigh(levelled, cell):
            return valid, True
        peaks, highest = levelled.max(axis=0), np.zeros_like(valid)
        highest[valid] = peaks >= np.quantile(peaks, 1 - share)
        smaller = valid & ~dilate(highest, max(np.sqrt(cell / np.pi), 1))
        if smaller.sum() < least:
            return valid, False
        valid, share = smaller, min(1.5 * share, 0.01)


def _levelled(design: Array, intensity: Array) -> tuple[Array, Array]:
    """A plane through the logarithms, which artefacts barely move, and what it leaves."""
    plane = _solve_plane(design, np.log(intensity).mean(axis=0))
    levelled = intensity / np.exp(design @ plane)
    plane[0] += np.log(levelled.mean())
    return plane, levelled / levelled.mean()


def _solve_plane(design: Array, values: Array) -> Array:
    return np.asarray(np.linalg.lstsq(design.T @ design, design.T @ values)[0])


def _likeliest_plane(design: Array, intensity: Array) -> Array:
    """Fisher scoring for exponential intensities whose log mean is a plane."""
    plane, mean = _levelled(design, intensity)[0], intensity.mean(axis=0)
    for _ in range(4):
        excess = mean / np.exp(design @ plane) - 1
        plane = plane + _solve_plane(design, np.minimum(excess, 20))
    return plane


def _is_rayleigh(intensity: Array, cell: float) -> bool:
    """Rayleigh amplitudes have exponential intensities: no far outlier, and a mean square of 2."""
    no_outlier = intensity.max() < np.log(intensity.size / _TAIL_CHANCE)
    allowance = 0.02 + 2 * np.sqrt(cell / intensity.size)
    return bool(no_outlier and np.mean(intensity**2) / 2 < 1 + allowance)
