"""Located scores: what a detector reports of one specimen."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ndtcore.arrays import Array
from ndtcore.grid import Grid


@dataclass(frozen=True)
class Indications:
    """`position` is (indications, axes) in metres; a higher `score` is more suspect.

    `p_value`, if claimed, is the chance of such a score anywhere in a flaw-free specimen.
    """

    position: Array
    score: Array
    p_value: Array | None = None


def highest(score: Array, most: int) -> Array:
    """The places of the highest scores, falling. Equal scores keep their order."""
    least = np.partition(score, -most)[-most] if 0 < most < len(score) else -np.inf
    chosen = np.flatnonzero(score >= least)
    return chosen[np.argsort(-score[chosen], kind="stable")[:most]]


def peaks(image: Array, grid: Grid, *, separation: float = 1e-3, most: int = 50) -> Indications:
    """The highest local maxima of an image, strongest first. NaN pixels are passed over."""
    rows, columns = peak_pixels(image, max(1, round(separation / grid.step)), most)
    return Indications(np.column_stack([grid.x[columns], grid.z[rows]]), image[rows, columns])


def peak_pixels(image: Array, reach: int, most: int) -> tuple[Array, Array]:
    """Rows and columns of pixels that nothing within `reach` along each axis exceeds."""
    filled = np.where(np.isnan(image), -np.inf, image)
    tops = ndimage.maximum_filter(filled, 2 * min(reach, max(image.shape)) + 1, mode="nearest")
    rows, columns = np.nonzero((filled == tops) & (filled > -np.inf))
    order = highest(filled[rows, columns], most)
    return rows[order], columns[order]
