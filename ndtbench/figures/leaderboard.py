"""Every method's estimate and interval, by condition and metric."""

import math

from matplotlib.figure import Figure

from ndtbench.figures.style import method_style, panels, plain
from ndtbench.results import StudyResults

_MOST_CONDITIONS = 12
_WIDE = 30  # errors that span this ratio get a log scale, which still shows 0


def leaderboard(results: StudyResults, *, metric: str | None = None) -> Figure:
    """One panel for each condition, of the study's first metric unless another is named."""
    study = results.study
    shown = next(m for m in results.metrics if metric in (None, m.name))
    conditions = list(study.conditions)[:_MOST_CONDITIONS]
    height = 0.35 + 0.14 * len(study.methods)
    figure, all_axes = panels(len(conditions), height=height, sharex=True, sharey=True)
    for axes, condition in zip(all_axes, conditions, strict=True):
        for row, (name, method) in enumerate(study.methods.items()):
            value = results.value(condition, name, shown.name)
            colour = method_style(name, method.kind, results.colours)["color"]
            axes.plot([value.low, value.high], [row, row], color=colour)
            axes.plot(value.estimate, row, "o", color=colour)
        axes.set_yticks(range(len(study.methods)), list(map(plain, study.methods)))
        axes.set(title=condition, ylim=(len(study.methods) - 0.5, -0.5))
        axes.grid(axis="x", color="0.92")
    rates = results.summary.loc[results.summary["metric"] == shown.name, "estimate"]
    if shown.better == "lower" and rates.max() > _WIDE * (least := rates[rates > 0].min()):
        all_axes[0].set_xscale(
            "symlog", linthresh=10 ** math.floor(math.log10(least)), linscale=0.4
        )
        all_axes[0].set_xlim(left=0)
    figure.supxlabel(plain(shown.label), fontsize="medium")
    return figure
