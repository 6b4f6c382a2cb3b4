"""The figure that `ndtbench resels` draws: a field's section, plan and coverage."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from ndtbench.figures.images import ring, show
from ndtbench.figures.style import panels
from ndtcore.arrays import Array
from ndtcore.grid import Grid
from ndtcore.resels.field import Field

_MOST_PIXELS = 600


def _projected(points: Array, values: Array, least_pixel: float = 0.0) -> tuple[Array, Grid]:
    """The highest value in each pixel. Pixels are the points' own spacing, or `least_pixel`."""
    axes, indices = [], []
    for along in points.T:
        gaps = np.diff(np.unique(np.round(along, 8)))
        pixel = np.median(gaps) if len(gaps) else 1e-3
        pixel = max(pixel, least_pixel, np.ptp(along) / _MOST_PIXELS)
        indices.append(np.rint((along - along.min()) / pixel).astype(int))
        axes.append(along.min() + pixel * np.arange(max(2, indices[-1].max() + 1)))
    grid = Grid(*axes)
    image = np.full(grid.shape, np.nan)
    np.fmax.at(image, (indices[1], indices[0]), values)
    return image, grid


def _in_section(position: Array, rings: bool) -> Array:
    across = np.hypot(position[:, 0], position[:, 1]) if rings else position[:, 0]
    return np.column_stack([across, position[:, 2]])


def draw_coverage(axes: Axes, field: Field, *, rings: bool) -> None:
    """As the paper's Fig. 3."""
    views = _projected(_in_section(field.position, rings), field.coverage[field.ring])
    image = show(axes, *views, cmap="cividis", vmin=0, aspect="auto")
    axes.set(title="Coverage", xlabel="r (mm)" if rings else "x (mm)", ylabel="z (mm)")
    _colour_bar(axes, image, "Views (count)")


def _colour_bar(axes: Axes, image: ScalarMappable, label: str) -> None:
    bar = axes.figure.colorbar(image, ax=axes, label=label, format="{x:g}")
    bar.minorticks_off()
    if isinstance(image.norm, LogNorm):
        bar.locator = LogLocator(subs=(1, 3))


def overview(field: Field, score: Array, marked: Array, *, rings: bool) -> Figure:
    """The highest score along each line of sight. The `marked` resels are ringed and numbered."""
    figure, (section, plan, coverage) = panels(3, height=1.8)
    norm, shown = LogNorm(3, max(30, score.max())), np.maximum(score, 3)
    for axes, points, pixel in (
        (section, _in_section(field.position, rings), 0),
        (plan, field.position[:, :2], 1.5 * field.size[0] * rings),
    ):
        image = show(axes, *_projected(points, shown, pixel), norm=norm, aspect="auto")
        ring(axes, points[marked])
        for rank, point in enumerate(1e3 * points[marked], 1):
            offset = {"xytext": (5, 4), "textcoords": "offset points"}
            axes.annotate(str(rank), point, color="#D55E00", **offset)  # type: ignore[arg-type]
    section.set(title="Section", xlabel="r (mm)" if rings else "x (mm)", ylabel="z (mm)")
    plan.set(title="Plan", xlabel="x (mm)", ylabel="y (mm)")
    plan.set_aspect("equal" if rings else "auto")
    _colour_bar(plan, image, "Score (-ln p)")
    draw_coverage(coverage, field, rings=rings)
    return figure
