"""The figures that `ndtbench multiview` and `ndtbench sensitivity` draw."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ndtbench.figures.images import ring, show, tiles, tiles_height
from ndtbench.figures.style import TWO_COLUMNS, panels, plain
from ndtcore.arrays import Array
from ndtcore.grid import Grid
from ndtcore.multiview.inspection import Finding

_RANGE_DB = 40


def fused_figure(finding: Finding, method: str) -> Figure:
    figure, (axes,) = panels(1, height=2.6)
    frame, detection = finding.frame, finding.detection
    image = show(axes, detection.fused, frame.setup.region.grid)
    ring(axes, detection.indications.position[0])
    title = plain(f"{Path(frame.record).name}, frame {frame.index}")
    axes.set(title=title, xlabel="x (mm)", ylabel="z (mm)")
    figure.colorbar(image, label=f"Score, {method} (no unit)")
    return figure


def sensitivity_figure(
    defect: str, levels: Array, best: Array, names: list[str], grid: Grid
) -> Figure:
    columns = min(7, len(names))
    heights = tiles_height(len(names), grid, columns), 2.6
    figure = Figure(figsize=(TWO_COLUMNS, sum(heights)), layout="constrained")
    top, bottom = figure.subplots(2, height_ratios=heights)
    image = tiles(top, levels, names, grid, columns, vmin=-_RANGE_DB, vmax=0)
    figure.colorbar(image, ax=top, label="Amplitude (dB re the largest of any defect)", shrink=0.8)
    top.set_title(plain(defect))
    winners = np.unique(best[best >= 0])
    colours = ListedColormap(colormaps["cividis"](np.linspace(0, 1, max(len(winners), 1))))
    ranks = np.where(best < 0, np.nan, np.searchsorted(winners, best))
    image = show(bottom, ranks, grid, cmap=colours, vmin=-0.5, vmax=colours.N - 0.5)
    bar = figure.colorbar(image, ax=bottom)
    bar.set_ticks(range(len(winners)), labels=[names[view] for view in winners])
    bottom.set(title="Best view", xlabel="x (mm)", ylabel="z (mm)")
    return figure
