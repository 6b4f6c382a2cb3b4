"""Noise calibration for a record that has no pristine twin. This is not in the paper."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from ndtcore.arrays import Array, Mask
from ndtcore.grid import Grid
from ndtcore.multiview.calibration import Noise, calibrate
from ndtcore.multiview.masks import unmasked
from ndtcore.multiview.speckle import cell_area

_WALL_LIMIT = 10.0  # sigma; a wall's image is masked above this, however well it was removed
_CLUTTER_SIDE = 8e-3  # m; a raised level that fills half of a square this wide is clutter
_CLUTTER_CELLS = 100  # the square holds at least this many independent values
_CLUTTER_RATIO = 1.5  # in intensity: three standard errors of their median


def calibrate_without_twin(
    images: Array, walls: Array, grid: Grid, *, dilation: float = 0.0
) -> Noise:
    """Calibrate on the views under test, from which the views of the `walls` have been taken.

    Outliers are left out of the fit but stay in the image, since they may be flaws. Only the
    places where walls show are masked.
    """
    noise = calibrate(images, grid, refine=False)
    usable = noise.valid.any(axis=(1, 2), keepdims=True) & np.isfinite(images)
    rest, walls = (np.nan_to_num(np.abs(views) / noise.scale) for views in (images, walls))
    ghosts = np.array([_ghosts(*view) for view in zip(rest, walls, strict=True)])
    valid = unmasked(usable, ghosts, dilation / grid.step)
    sides = np.sqrt(_CLUTTER_CELLS * cell_area(noise.roughness)).clip(_CLUTTER_SIDE / grid.step)
    clutter = [_clutter(*view) for view in zip(rest, usable, sides, strict=True)]
    return replace(noise, valid=valid, scale=noise.scale * np.array(clutter))


def _ghosts(rest: Array, wall: Array) -> Mask:
    """Where what is left of a wall could pass for a flaw. Both images are in units of sigma."""
    # A strong flaw leaks a little into the walls' estimate; then it far outshines that estimate.
    flaw = rest > 4 * ndimage.maximum_filter(wall, 5)
    strong = (wall > _WALL_LIMIT) & ~flaw
    if not strong.any():
        return np.asarray(strong)
    leak = np.sqrt(np.sum(rest[strong] ** 2) / np.sum(wall[strong] ** 2))
    limit = np.clip(1 / leak, 2, _WALL_LIMIT)
    return np.asarray((wall > limit) & ~(flaw & (rest > _WALL_LIMIT)))


def _clutter(rest: Array, valid: Mask, side: float) -> Array:
    """The factor by which the local noise exceeds the fitted plane, where it clearly does."""
    stride = max(1, int(side / 9))
    intensity = np.where(valid, rest**2 / (2 * np.log(2)), 1)[::stride, ::stride]
    level = ndimage.median_filter(intensity, round(side / stride) | 1)
    factor = np.sqrt(np.where(level > _CLUTTER_RATIO, level, 1))
    pixels = np.indices(rest.shape) / stride
    return np.asarray(ndimage.map_coordinates(factor, pixels, order=1, mode="nearest"))
