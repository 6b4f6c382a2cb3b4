"""Images of a part, with axes in millimetres."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from ndtcore.arrays import Array
from ndtcore.grid import Grid


def decibels(amplitude: Array) -> Array:
    return np.asarray(20 * np.log10(np.maximum(amplitude, 1e-30)))


def show(axes: Axes, image: Array, grid: Grid, **options: Any) -> AxesImage:
    """Depth runs downwards, and NaN is left white."""
    (left, right), (top, bottom) = (
        1e3 * (axis[[0, -1]] + np.array([-0.5, 0.5]) * (axis[1] - axis[0]))
        for axis in (grid.x, grid.z)
    )
    return axes.imshow(image, extent=(left, right, bottom, top), **options)


def ring(
    axes: Axes, positions: Array, *, colour: str = "#D55E00", label: str | None = None
) -> None:
    x, z = 1e3 * np.reshape(positions, (-1, 2)).T
    axes.plot(
        x,
        z,
        "o",
        markersize=11,
        fillstyle="none",
        color=colour,
        label=label,
        scalex=False,
        scaley=False,
    )
