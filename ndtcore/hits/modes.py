"""Modes of the fused density (section 3.3), and one indication for each group of them."""

import numpy as np
from scipy.spatial import KDTree

from ndtcore.arrays import Array
from ndtcore.indications import Indications, highest


def line_maxima(points: Array, values: Array, columns: int, *, periodic: bool) -> Array:
    """Which `values` are maxima along their row (Fig. 8); of a plateau, the first.

    `points` are rising indices into a flattened image, which is zero elsewhere.
    """
    adjacent = np.diff(points) == 1
    left, right = np.zeros_like(values), np.zeros_like(values)
    left[1:], right[:-1] = values[:-1] * adjacent, values[1:] * adjacent
    if len(points):
        starts = np.arange(0, points[-1] + 1, columns)
        ends = np.array([starts, starts + columns - 1])
        first, last = places = np.searchsorted(points, ends).clip(max=len(points) - 1)
        has_first, has_last = points[places] == ends
        left[first[has_first]] = (values[last] * has_last * periodic)[has_first]
        right[last[has_last]] = (values[first] * has_first * periodic)[has_last]
    return np.flatnonzero((values > left) & (values >= right))


def strongest(modes: Indications, most: int) -> Indications:
    kept = highest(modes.score, most)
    return Indications(modes.position[kept], modes.score[kept])


def separate(
    modes: Indications, separation: float, most: int, period: float | None = None
) -> Indications:
    """The strongest modes, passing over any within `separation` of one already taken."""
    considered = 30 * most
    while True:
        top = strongest(modes, considered)
        taken = _take_greedily(top.position, separation, most, period)
        if len(taken) == most or considered >= len(modes.score):
            return Indications(top.position[taken], top.score[taken])
        considered *= 8


def _take_greedily(position: Array, separation: float, most: int, period: float | None) -> Array:
    box = np.zeros(position.shape[1])  # a size of 0 is not periodic
    if period:
        position, box[0] = position.copy(), period
        position[:, 0] = position[:, 0] % period % period  # once may round up to the period
    tree = KDTree(position, boxsize=box if period else None, balanced_tree=False)
    taken: list[int] = []
    is_free = np.ones(len(position), bool)
    for mode in range(len(position)):
        if is_free[mode]:
            taken.append(mode)
            if len(taken) == most:
                break
            is_free[tree.query_ball_point(position[mode], separation * (1 + 1e-9))] = False
    return np.array(taken, int)
