"""The figures that `ndtbench mfl` draws."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ndtbench.figures.style import PALETTE, panels, plain, shared_legend
from ndtcore.arrays import Array
from ndtcore.io.flux import FluxRecord
from ndtcore.mfl.intervals import defect_peaks
from ndtcore.mfl.model import Model, Training, find_defects

_NEARBY = 150  # samples shown on each side of the deepest


def draw_truth(axes: Axes, x: Array, depth: Array) -> None:
    """Depth runs downwards, as in a section through the wall."""
    axes.plot(x, depth, drawstyle="steps-mid", color="0.8", linewidth=2.6, label="true")
    axes.yaxis.set_inverted(True)


def validation_figure(training: Training) -> Figure:
    """Held-out estimates: every peak depth, and the profile round the largest error."""
    records, model = training.records, training.model
    figure, (peaks, worst) = panels(2, height=2.3)
    true, estimated = (defect_peaks(records, d) for d in (records.depth, training.held_out))
    line = np.linspace(0, max(true.max(), estimated.max()), 50)
    peaks.plot(1e3 * estimated, 1e3 * true, ".", color=PALETTE[0])
    for limit in model.interval.around(line):
        peaks.plot(1e3 * line, 1e3 * limit, "--", color=PALETTE[1], label="90% interval")
    peaks.set(title="Held-out defects", xlabel="Estimated peak (mm)", ylabel="True peak (mm)")

    place = np.abs(training.held_out - records.depth).argmax()
    first, last = (limit[place] for limit in records.limits)
    shown = np.arange(max(first, place - 40), min(last, place + 40) + 1)
    x = 1e3 * model.spacing * (shown - first)
    draw_truth(worst, x, 1e3 * records.depth[shown])
    worst.plot(x, 1e3 * training.held_out[shown], color=PALETTE[0], label="estimate")
    worst.set(title="The largest error", xlabel="Along its record (mm)", ylabel="Depth (mm)")
    worst.locator_params(axis="x", nbins=4)
    shared_legend(figure)
    return figure


def profile_figure(model: Model, record: FluxRecord, depths: Array, *, least: float) -> Figure:
    """The signal and the profile round the record's deepest sample."""
    shown = slice(max(int(depths.argmax()) - _NEARBY, 0), depths.argmax() + _NEARBY)
    x, signal, depths = 1e3 * record.position[shown], record.signal[:, shown], depths[shown]
    figure, (above, below) = panels(2, columns=1, height=1.5, sharex=True)
    for values, name, colour in zip(signal, ("tangential", "normal"), ("0.2", "0.6"), strict=False):
        above.plot(x, values, color=colour, label=name)
    above.set(title=plain(record.source[-100:]), ylabel="Signal (as given)")
    below.plot(x, 1e3 * depths, color=PALETTE[0], label="estimate")
    for defect in find_defects(model, signal, depths, least=least):
        place = x[defect.first + depths[defect.first : defect.end].argmax()]
        if defect.beyond_training:
            below.plot(place, 1e3 * defect.peak, "x", color=PALETTE[1], label="beyond training")
        else:
            limits = [1e3 * defect.low, 1e3 * defect.high]
            below.plot([place] * 2, limits, "_-", color=PALETTE[1], label="peak, 90% interval")
    below.set(xlabel="Position (mm)", ylabel="Depth (mm)")
    below.yaxis.set_inverted(True)
    below.locator_params(axis="x", nbins=6)
    shared_legend(figure)
    return figure
