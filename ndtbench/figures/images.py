"""Images of a part, with axes in millimetres."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from ndtbench.figures.style import TWO_COLUMNS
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


def tiles(
    axes: Axes, images: Array, titles: Sequence[str], grid: Grid, columns: int, **options: Any
) -> AxesImage:
    """Many images of one region in one panel, which is far quicker to draw than a panel each."""
    (left, right), (top, bottom) = 1e3 * grid.x[[0, -1]], 1e3 * grid.z[[0, -1]]
    rows, (pitch_x, pitch_z) = -(-len(titles) // columns), _pitches(grid, columns)
    for index, (tile, title) in enumerate(zip(images, titles, strict=True)):
        x, z = index % columns * pitch_x, index // columns * pitch_z
        image = axes.imshow(tile, extent=(x + left, x + right, z + bottom, z + top), **options)
        axes.text(x + left, z + top, title, va="bottom", fontsize=6)
    for axis, span, pitch, count in (
        (axes.xaxis, (left, right), pitch_x, columns),
        (axes.yaxis, (top, bottom), pitch_z, rows),
    ):
        ticks = np.round(np.interp([0.15, 0.85], [0, 1], span))
        places = np.add.outer(pitch * np.arange(count), ticks).ravel()
        axis.set_ticks(places, labels=[f"{tick:g}" for tick in ticks] * count)
    axes.set_xlim(left, (columns - 1) * pitch_x + right)
    axes.set_ylim((rows - 1) * pitch_z + bottom, bottom - pitch_z)
    axes.set(xlabel="x (mm)", ylabel="z (mm)")
    axes.spines[:].set_visible(False)
    return image


def tiles_height(count: int, grid: Grid, columns: int) -> float:
    """In inches, for a panel as wide as the page with its colour bar."""
    pitch_x, pitch_z = _pitches(grid, columns)
    return min(0.8 * TWO_COLUMNS * -(-count // columns) * pitch_z / (columns * pitch_x) + 0.55, 9.5)


def _pitches(grid: Grid, columns: int) -> tuple[float, float]:
    pitch_x = 1.08e3 * float(np.ptp(grid.x))
    return pitch_x, 1e3 * float(np.ptp(grid.z)) + pitch_x * columns / 45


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
