"""Every method's estimate and interval, by condition and metric."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ndtbench.figures.methods import condition_title, point_style
from ndtbench.figures.style import panels, plain
from ndtbench.results import StudyResults
from ndtcore.arrays import Array

_MOST_CONDITIONS = 24
_WIDE = 30


def leaderboard(results: StudyResults, *, metric: str | None = None) -> Figure:
    """One panel for each condition, of the study's first metric unless another is named."""
    study = results.study
    shown = next(m for m in results.metrics if metric in (None, m.name))
    conditions = list(study.conditions)[:_MOST_CONDITIONS]
    height = 0.35 + 0.14 * len(study.methods)
    figure, all_axes = panels(len(conditions), height=height, sharex=True, sharey=True)
    for axes, condition in zip(all_axes, conditions, strict=True):
        for row, name in enumerate(study.methods):
            value = results.value(condition, name, shown.name)
            style = point_style(results, name)
            axes.plot([value.low, value.high], [row, row], color=style["color"])
            axes.plot(value.estimate, row, **style)
        axes.set_yticks(range(len(study.methods)), list(map(plain, study.methods)))
        axes.set(title=condition_title(results, condition), ylim=(len(study.methods) - 0.5, -0.5))
        axes.grid(axis="x", color="0.92")
    estimates = results.summary.loc[results.summary["metric"] == shown.name, "estimate"]
    if shown.better == "lower":
        _spread_out(all_axes[0], estimates.dropna().to_numpy())
    figure.supxlabel(plain(shown.label), fontsize="medium")
    return figure


def _spread_out(axes: Axes, errors: Array) -> None:
    """Errors that span a wide ratio get a log scale, which has a place for 0 if any is 0."""
    positive = errors[errors > 0]
    if not len(positive) or positive.max() < _WIDE * positive.min():
        return
    if len(positive) == len(errors):
        axes.set_xscale("log")
    else:
        axes.set_xscale("symlog", linthresh=10 ** math.floor(math.log10(positive.min())))
    axes.autoscale(axis="x")
