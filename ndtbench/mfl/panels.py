"""Figures of the flux leakage studies."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ndtbench.figures.methods import line_style
from ndtbench.figures.style import PALETTE, panels, shared_legend
from ndtbench.mfl import variant_tables
from ndtbench.mfl.claims import nearest_to_ansys, record_rmse
from ndtbench.mfl.command_figures import draw_truth
from ndtbench.mfl.published import TABLE_2_RMSE
from ndtbench.results import StudyResults
from ndtcore.arrays import Array
from ndtcore.mfl.intervals import LEVEL
from ndtcore.specimen import Specimen

_NEARBY = 12  # samples shown on each side of a defect
_PHYSICS = {"dipole": "Dipole model", "fe": "Finite elements"}


def _around(specimen: Specimen) -> tuple[Array, Array]:
    """The samples near the defect, and their places in cm from its middle."""
    lost = np.flatnonzero(np.asarray(specimen.profile))
    shown = np.arange(len(np.asarray(specimen.profile)))
    shown = shown[max(lost[0] - _NEARBY, 0) : lost[-1] + _NEARBY + 1]
    return shown, 100 * specimen.data["spacing"] * (shown - (lost[0] + lost[-1]) / 2)


def _size(specimen: Specimen) -> str:
    profile = np.asarray(specimen.profile)
    width = np.count_nonzero(profile) * specimen.data["spacing"]
    return f"{100 * width:.3g} cm wide, {100 * profile.max():.3g} cm deep"


def signals(results: StudyResults, *, records: Sequence[int]) -> Figure:
    """As the paper's Figs. 4 and 8. `records` are places among the test records."""
    conditions = list(results.study.conditions)
    figure, all_axes = panels(2 * len(conditions), columns=2)
    for row, condition in enumerate(conditions):
        tested = results.specimens(condition).with_role("test")
        for axes, component in zip(all_axes[2 * row :], ("tangential", "normal"), strict=False):
            for specimen in (tested[record] for record in records):
                shown, x = _around(specimen)
                axes.plot(x, 1e3 * specimen.data[component][shown], ".-", label=_size(specimen))
            axes.set(title=_PHYSICS.get(condition, condition), xlabel="Position (cm)")
            axes.set_ylabel(f"{component.capitalize()} leakage (mT)")
    shared_legend(figure)
    return figure


def profiles(
    results: StudyResults,
    *,
    records: Sequence[int],
    methods: Sequence[str],
    conditions: Sequence[str] | None = None,
) -> Figure:
    """As the paper's Figs. 5, 6, 9 and 10."""
    chosen = results.conditions_among(conditions)
    figure, all_axes = panels(len(chosen) * len(records), columns=2)
    for row, condition in enumerate(chosen):
        tested = results.specimens(condition).with_role("test")
        for axes, record in zip(all_axes[row * len(records) :], records, strict=False):
            shown, x = _around(specimen := tested[record])
            draw_truth(axes, x, 100 * np.asarray(specimen.profile)[shown])
            for name, trial in results.trials(condition).items():
                if name in results.methods_among(methods):
                    axes.plot(
                        x, 100 * trial.profiles[record][1][shown], **line_style(results, name)
                    )
            title = f"{_PHYSICS.get(condition, condition)}: {_size(specimen)}"
            axes.set(title=title, xlabel="Position (cm)", ylabel="Depth (cm)")
    shared_legend(figure)
    return figure


def table_2(results: StudyResults, *, methods: Sequence[str]) -> Figure:
    physics, table = nearest_to_ansys(results), results.table("mapa_variants")
    figure, (ours, theirs) = panels(2, height=2.3)
    numbers = np.arange(1, len(TABLE_2_RMSE) + 1)
    for name in (name for name in methods if name in results.trials(physics)):
        rmse = record_rmse(results, physics, name).reshape(-1, len(numbers)).mean(axis=0)
        ours.plot(numbers, rmse, marker="o", **line_style(results, name))
    reading = variant_tables.closest_reading(table, physics)
    rmse = variant_tables.by_defect(table, physics)[reading].to_numpy()
    theirs.plot(numbers, rmse, "s--", color=PALETTE[-1], label="mapa, closest reading")
    ours.set(title=_PHYSICS[physics], ylabel="RMSE (cm)", yscale="log")
    theirs.set(title=f"Closest reading: {reading}", ylabel="RMSE (in the reading's unit)")
    for axes in (ours, theirs):
        axes.plot(numbers, TABLE_2_RMSE, "k*-", label="the paper's Table 2 (no unit)")
        axes.set(xlabel="Defect (number in Table 2)", xticks=numbers)
    theirs.set_ylim(bottom=0)
    shared_legend(figure)
    return figure


def _ranges(axes: Axes, results: StudyResults, physics: str, groups: Sequence[str]) -> None:
    """A row for each variant: its median and its range over the orders of training."""
    table, row = results.table("mapa_variants"), 0
    own = table[(table["physics"] == physics) & table["group"].isin(groups)]
    floors = own.groupby(["group", "variant"], sort=False)["rmse_of_zero"].mean()
    for group, colour in zip(groups, PALETTE, strict=False):
        for _, rmse in variant_tables.by_order(table, physics, group).items():
            axes.plot([rmse.min(), rmse.max()], [row, row], color=colour)
            axes.plot(rmse.median(), row, "o", color=colour, label=group)
            row += 1
    axes.plot(floors.to_numpy(), range(row), "x", color="0.55", label="predicting zero")
    axes.axvline(TABLE_2_RMSE.mean(), color="black", linewidth=0.6, label="the paper")
    axes.set_yticks(range(row), list(floors.index.get_level_values("variant")))
    axes.set(title=_PHYSICS[physics], ylim=(row - 0.5, -0.5), xscale="log")
    axes.set_xticks([0.03, 0.1, 0.3, 1], ["0.03", "0.1", "0.3", "1"])
    axes.tick_params(which="minor", labelbottom=False)
    axes.grid(axis="y", color="0.92")


def variant_ranges(results: StudyResults, *, groups: Sequence[str], label: str) -> Figure:
    table = results.table("mapa_variants")
    rows = len(table[table["group"].isin(groups)].groupby(["group", "variant"]))
    truths = list(table["physics"].unique())
    figure, all_axes = panels(len(truths), height=0.4 + 0.14 * rows, sharex=True, sharey=True)
    for axes, physics in zip(all_axes, truths, strict=True):
        _ranges(axes, results, physics, groups)
        axes.set_xlabel(label)
    shared_legend(figure)
    return figure


def coverage(results: StudyResults) -> Figure:
    table = results.table("peak_coverage")
    figure, (axes,) = panels(1, height=0.2 + 0.22 * len(table))
    for row, one in enumerate(table.to_dict("records")):
        style = line_style(results, one["method"])
        axes.plot([one["low"], one["high"]], [row, row], **style)
        axes.plot(one["coverage"], row, "o", color=style["color"])
    axes.axvline(LEVEL, color="black", linewidth=0.6, label="nominal")
    axes.set_yticks(range(len(table)), list(table["trained_on"] + " to " + table["tested_on"]))
    axes.set(xlabel="Peak depths covered (fraction)", ylim=(len(table) - 0.5, -0.5), xlim=(0, 1.01))
    shared_legend(figure)
    return figure
