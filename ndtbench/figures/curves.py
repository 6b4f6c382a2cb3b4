"""Curves that any study can ask for, one panel for each condition."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ndtbench.figures.methods import condition_title, line_style
from ndtbench.figures.style import panels, shared_legend
from ndtbench.metrics import pod_curve
from ndtbench.results import StudyResults
from ndtbench.trials import Trial
from ndtcore.stats import detection

Names = Sequence[str] | None


def by_condition(
    results: StudyResults,
    draw: Callable[[Axes, Trial, dict[str, Any]], None],
    labels: tuple[str, str],
    conditions: Names = None,
    methods: Names = None,
) -> Figure:
    """`draw` adds one method's curve in the style that it is given."""
    shown, drawn = results.conditions_among(conditions), results.methods_among(methods)
    figure, all_axes = panels(len(shown), height=1.9 if len(shown) > 1 else 2.6, sharey=True)
    for axes, condition in zip(all_axes, shown, strict=True):
        for name, trial in results.trials(condition).items():
            if name in drawn:
                draw(axes, trial, line_style(results, name))
        axes.set(title=condition_title(results, condition), xlabel=labels[0])
    for axes in all_axes[::3]:
        axes.set_ylabel(labels[1])
    shared_legend(figure)
    return figure


def roc(results: StudyResults, *, conditions: Names = None, methods: Names = None) -> Figure:
    """PFA is on a log scale, from one specimen's worth."""

    def draw(axes: Axes, trial: Trial, style: dict[str, Any]) -> None:
        clean = trial.clean().values
        pfa, pod = detection.roc(trial.flaws.values, clean)
        axes.plot(np.maximum(pfa, 0.5 / len(clean)), pod, **style)
        axes.set(xscale="log", xlim=(min(1 / len(clean), 0.1), 1), ylim=(0, 1.02))

    return by_condition(results, draw, ("PFA (fraction)", "POD (fraction)"), conditions, methods)


def free_response(
    results: StudyResults, *, conditions: Names = None, methods: Names = None
) -> Figure:
    def draw(axes: Axes, trial: Trial, style: dict[str, Any]) -> None:
        false = trial.false_calls()
        count = len(false.specimens)
        calls, pod = detection.free_response(trial.flaws.values, false.calls.values, count)
        axes.plot(np.maximum(calls, 0.5 / count), pod, **style)
        axes.set(xscale="log", xlim=(1 / count, 10), ylim=(0, 1.02))

    labels = "False calls (per specimen)", "POD (fraction)"
    return by_condition(results, draw, labels, conditions, methods)


def pod(results: StudyResults, *, conditions: Names = None, methods: Names = None) -> Figure:
    """The fitted curves over the sizes tested, with the share found in each tenth of the flaws."""

    def draw(axes: Axes, trial: Trial, style: dict[str, Any]) -> None:
        fit = pod_curve(trial)
        sizes, hits = fit.readings.size(fit.readings.x), fit.readings.side > 0
        smooth = np.geomspace(sizes.min(), sizes.max(), 100)
        axes.plot(smooth, fit.pod(smooth), **style)
        bins = np.array_split(np.argsort(sizes), min(10, len(sizes)))
        shares = [(sizes[flaws].mean(), hits[flaws].mean()) for flaws in bins]
        axes.plot(*np.transpose(shares), ".", color=style["color"])
        axes.set(ylim=(-0.02, 1.02))

    return by_condition(results, draw, ("Flaw size (mm)", "POD (fraction)"), conditions, methods)


def sweep(
    results: StudyResults,
    *,
    metric: str,
    parameter: str,
    label: str,
    conditions: Names = None,
    methods: Names = None,
    log: bool = False,
) -> Figure:
    """A metric, with its intervals, against a parameter that the conditions vary."""
    study = results.study
    settings = {
        c: study.parameters | study.conditions[c] for c in results.conditions_among(conditions)
    }
    places = {c: float(str(p[parameter])) for c, p in settings.items() if parameter in p}
    order = sorted(places, key=places.__getitem__)
    figure, (axes,) = panels(1, height=2.6)
    for name in results.methods_among(methods):
        values = [results.value(condition, name, metric) for condition in order]
        x, style = [places[c] for c in order], line_style(results, name)
        axes.plot(x, [v.estimate for v in values], marker="o", **style)
        low, high = [v.low for v in values], [v.high for v in values]
        axes.fill_between(x, low, high, color=style["color"], alpha=0.12, linewidth=0)
    ylabel = next(m.label for m in results.metrics if m.name == metric)
    axes.set(xlabel=label, ylabel=ylabel, yscale="log" if log else "linear")
    shared_legend(figure)
    return figure
