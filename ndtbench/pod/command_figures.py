"""The figure that `ndtbench pod` draws."""

import numpy as np
from matplotlib.figure import Figure

from ndtbench.figures.style import PALETTE, panels, shared_legend
from ndtcore.arrays import Array
from ndtcore.stats.pod import PodFit
from ndtcore.stats.pod_likelihood import EXACT

PODS = np.array([1, 2, 5, 10, 15, 20, 30, 40, 50, 60, 70, 75, 80, 85, 90, 93, 95, 97, 98, 99]) / 100


def pod_figure(fit: PodFit, bounds: Array, size_label: str) -> Figure:
    """Signal-response data get a second panel, on which to judge the straight line."""
    data = fit.readings
    figure, (curve, *others) = panels(1 if data.is_hit_miss else 2, height=2.3)
    sizes = data.size(data.x)
    smooth = data.size(np.linspace(data.x.min(), data.x.max(), 300))
    if data.is_hit_miss:
        curve.plot(sizes, data.side > 0, "|", color="0.3", label="hits and misses")
    if fit.status == "ok":
        curve.plot(smooth, fit.pod(smooth), color=PALETTE[0], label="POD")
        curve.plot(bounds, PODS, "--", color=PALETTE[0], label="lower confidence bound")
        curve.plot(bounds[PODS == 0.9], 0.9, "o", color=PALETTE[1], label="a90/95")
    else:
        curve.set_title(fit.status)
    curve.set(ylabel="POD (fraction)", ylim=(-0.03, 1.03))
    for axes in others:
        exact = data.side == EXACT
        axes.plot(sizes[exact], data.y[exact], ".", color="0.3", label="readings")
        axes.plot(
            sizes[~exact],
            data.y[~exact],
            "x",
            color="0.3",
            label=None if exact.all() else "censored",
        )
        ends = np.array([data.x.min(), data.x.max()])
        axes.plot(
            data.size(ends), (fit.theta[0] + fit.theta[1] * ends) / fit.theta[2], color=PALETTE[0]
        )
        axes.axhline(0, color="black", linewidth=0.5)
        axes.set_ylabel("Response above the threshold (as fitted)")
    for axes in figure.axes:
        axes.set(
            xscale="log" if data.log_size else "linear", xlabel=size_label, xlim=smooth[[0, -1]]
        )
    shared_legend(figure)
    return figure
