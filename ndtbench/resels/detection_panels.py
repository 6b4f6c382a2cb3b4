"""Figures of the studies that compare resel detectors."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ndtbench.figures.curves import by_condition
from ndtbench.figures.images import ring
from ndtbench.figures.methods import point_style
from ndtbench.figures.style import TWO_COLUMNS, panels, shared_legend
from ndtbench.resels.command_figures import overview
from ndtbench.resels.metrics import matched, resel_count
from ndtbench.results import StudyResults
from ndtbench.trials import Trial
from ndtcore.resels.field import field_of
from ndtcore.resels.fusion import fuse
from ndtcore.resels.ranking import ranked_regions


def pfa_by_condition(results: StudyResults) -> Figure:
    conditions = list(results.study.conditions)
    styles = {name: point_style(results, name) for name in results.study.methods}
    figure = Figure(figsize=(TWO_COLUMNS, 1.2 + 0.3 * len(conditions)), layout="constrained")
    axes = figure.subplots()
    for shift, (name, style) in zip(
        np.linspace(-0.3, 0.3, len(styles)), styles.items(), strict=True
    ):
        axes.plot([], [], **style)
        for row, condition in enumerate(conditions):
            value, y = results.value(condition, name, "pfa_at_pod90"), row + shift
            if value.estimate == 0:
                axes.plot(value.high, y, "<", color=style["color"])
            else:
                axes.plot([value.low, value.high], [y, y], color=style["color"], linewidth=0.6)
                axes.plot(value.estimate, y, **style)
    for row in range(0, len(conditions), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", linewidth=0, zorder=0)
    axes.set_yticks(range(len(conditions)), conditions)
    axes.set(xscale="log", xlim=(1e-6, 1.3), ylim=(len(conditions) - 0.5, -0.5))
    axes.set_xlabel(results.metrics[0].label)
    shared_legend(figure)
    return figure


def roc(results: StudyResults, *, conditions: list[str]) -> Figure:
    def draw(axes: Axes, trial: Trial, style: dict[str, Any]) -> None:
        found, resels = matched(trial), resel_count(trial)
        thresholds = np.sort(found.flaws[found.flaws > -np.inf])[::-1]
        alarms = len(found.false) - np.searchsorted(found.false, thresholds)
        pod = np.arange(1, len(thresholds) + 1) / len(found.flaws)
        axes.plot(np.maximum(alarms, 0.5) / resels, pod, drawstyle="steps-post", **style)
        axes.set(xscale="log", xlim=(1 / resels, 0.1), ylim=(0, 1.02))

    shown = [name for name in results.study.methods if name != "single_channel"]
    labels = "PFA (fraction of resels)", "POD (fraction)"
    return by_condition(results, draw, labels, conditions, shown)


def ranks(results: StudyResults) -> Figure:
    """Where each known flaw comes in each method's list."""
    figure, (axes,) = panels(1, height=2.2)
    trials = results.trials(results.first_condition)
    for shift, (name, trial) in zip(
        np.linspace(-0.2, 0.2, len(trials)), trials.items(), strict=True
    ):
        found = matched(trial).ranks
        axes.plot(np.arange(len(found)) + 1 + shift, found, **point_style(results, name))
    axes.set_xticks(np.arange(len(found)) + 1)
    axes.set(yscale="log", xlabel="Known flaw (number)", ylabel="Rank in the list (regions)")
    axes.yaxis.set_major_formatter("{x:g}")
    shared_legend(figure)
    return figure


def fused(results: StudyResults, *, rings: bool) -> Figure:
    """As many regions are numbered as there are flaws."""
    specimen = results.specimens(results.first_condition).specimens[0]
    field = field_of(specimen.data)
    score = -fuse(field).log_p
    figure = overview(field, score, ranked_regions(field, score, len(specimen.flaws)), rings=rings)
    x, y, z = np.transpose([flaw.position for flaw in specimen.flaws])
    section, plan = figure.axes[:2]
    for axes, places in ((section, [np.hypot(x, y) if rings else x, z]), (plan, [x, y])):
        ring(axes, np.transpose(places), colour="white")
        axes.lines[-1].set(markersize=7, markeredgewidth=0.6)
    return figure
