"""Figures of the ring studies."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure

from ndtbench.figures.methods import line_style
from ndtbench.figures.style import PALETTE, panels, shared_legend
from ndtbench.results import StudyResults
from ndtcore.arrays import Array
from ndtcore.hits.inputs import to_survey
from ndtcore.hits.methods import fusion_of
from ndtcore.hits.modes import strongest
from ndtcore.specimen import Specimen

_READINGS = {"auc_rows": "recall by rows", "auc_literal": "recall by membership"}
_PAIR = "product", "robust"
_GROOVE_LABEL = "Groove (number): depth (µm)"


def dots(axes: Axes, position: Array, value: Array, top: float, size: float) -> PathCollection:
    """Points on the part, in millimetres. Higher values are darker, and drawn last."""
    order = np.argsort(value)
    x, y = 1e3 * position[order, :2].T
    return axes.scatter(
        x, y, size, value[order], cmap="Greys", vmin=0, vmax=top, linewidths=0, rasterized=True
    )


def _mark_grooves(axes: Axes, specimen: Specimen) -> None:
    for number, flaw in enumerate(specimen.flaws, 1):
        x, y = 1e3 * np.array(flaw.position)
        axes.plot(x, y, "o", markersize=8, fillstyle="none", color=PALETTE[1], mew=0.6)
        axes.annotate(str(number), (x, y), (5, 3), textcoords="offset points", color=PALETTE[1])
    axes.set(ylabel="y (mm)", xlim=(0, 1e3 * specimen.data["circumference"]))


def hits(results: StudyResults, *, condition: str) -> Figure:
    """As the paper's Fig. 7."""
    specimen = results.example(condition)
    sensors = to_survey(specimen.data).sensors
    figure, all_axes = panels(len(sensors), columns=1, height=1.4, sharex=True, sharey=True)
    for axes, sensor in zip(all_axes, sensors, strict=True):
        points = dots(axes, sensor.placement(sensor.position), sensor.weight, 10, 1.2)
        _mark_grooves(axes, specimen)
        axes.set_title(f"{sensor.name}: {len(sensor.weight)} hits")
    all_axes[-1].set_xlabel("x, round the ring (mm)")
    figure.colorbar(points, ax=all_axes, label="Weight (SNR)", extend="max", shrink=0.6)
    return figure


def fused(results: StudyResults, *, conditions: list[str]) -> Figure:
    """As the paper's Fig. 9, for its rule and ours, each with its first kernel."""
    shown = [(c, m) for c in results.conditions_among(conditions) for m in _PAIR]
    figure, all_axes = panels(len(shown), columns=1, height=1.3, sharex=True, sharey=True)
    for axes, (condition, name) in zip(all_axes, shown, strict=True):
        specimen, options = results.example(condition), results.study.methods[name].model_dump()
        kernel, *_ = options["parameters"].pop("kernels")
        fusion = fusion_of(specimen.data, kernel, **options["parameters"])
        modes, last = strongest(fusion.modes, 800), len(specimen.flaws) - 1
        top = fusion.indications(1.5e-3, last).score[-1]
        points = dots(axes, modes.position, modes.score, top, 5)
        figure.colorbar(points, label="Score (a.u.)", extend="max", pad=0.01, aspect=10)
        _mark_grooves(axes, specimen)
        axes.set_title(f"{condition}: {name}")
    all_axes[-1].set_xlabel("x, round the ring (mm)")
    return figure


def _label_grooves(axes: Axes, results: StudyResults) -> None:
    depths = results.table("grooves").groupby("groove")["depth_um"].first()
    labels = [f"{groove}: {depth}" for groove, depth in depths.items()]
    axes.set_xticks(depths.index, labels, fontsize=6, rotation=90)
    axes.set_xlabel(_GROOVE_LABEL)


def groove_map(results: StudyResults) -> Figure:
    """As the paper's Figs. 10 and 12 to 14, under both readings of recall."""
    table = results.table("grooves")
    methods = list(table["method"].unique())
    figure, all_axes = panels(2, height=0.45 + 0.16 * len(methods), sharey=True)
    for axes, (column, title) in zip(all_axes, _READINGS.items(), strict=True):
        means = table.pivot_table(column, "method", "groove").loc[methods]
        extent = 0.5, means.shape[1] + 0.5, len(methods) - 0.5, -0.5
        image = axes.imshow(means, cmap="Greys", vmin=0, vmax=0.5, aspect="auto", extent=extent)
        axes.set_yticks(range(len(methods)), methods)
        axes.set_title(title)
        _label_grooves(axes, results)
    figure.colorbar(image, ax=all_axes, label="AUC-PR-0.5 (area)", aspect=2 + len(methods))
    return figure


def groove_curves(results: StudyResults, *, methods: list[str]) -> Figure:
    """As the paper's Fig. 11. Bars are standard errors over the rings."""
    table = results.table("grooves")
    figure, all_axes = panels(2, height=2.1, sharey=True)
    for axes, (column, title) in zip(all_axes, _READINGS.items(), strict=True):
        for number, name in enumerate(methods):
            scores = table[table["method"] == name].groupby("groove")[column].agg(["mean", "sem"])
            colour = line_style(results, name)["color"]
            style = {"color": colour, "marker": "osv^D"[number % 5]}
            x = scores.index + 0.08 * (number - len(methods) / 2)
            axes.plot(x, scores["mean"], label=name, **style)
            low, high = (scores["mean"] + sign * scores["sem"] for sign in (-1, 1))
            axes.vlines(x, low, high, colour, lw=0.5)
        axes.set(title=title, ylim=(-0.01, 0.51))
        _label_grooves(axes, results)
    all_axes[0].set_ylabel("AUC-PR-0.5 (area)")
    shared_legend(figure)
    return figure


def shift_null(results: StudyResults) -> Figure:
    figure, (axes,) = panels(1, height=2.3)
    axes.plot([0, 1], [0, 1], color="black", linewidth=0.5, label="uniform")
    for shared, rows in results.table("shift_null").groupby("shared"):
        levels, counts = np.unique(rows["p_value"], return_counts=True)
        axes.plot(levels, counts.cumsum() / len(rows), ".-", label=f"{shared} shared marks")
    axes.set(xlabel="Shift p-value (probability)", ylabel="Rings at or under it (fraction)")
    shared_legend(figure)
    return figure
