"""Figures of how well p-values are calibrated."""

import numpy as np
from matplotlib.figure import Figure

from ndtbench.figures.style import PALETTE, panels, shared_legend
from ndtbench.resels.calibration_tables import METHODS
from ndtbench.results import StudyResults


def tails(results: StudyResults) -> Figure:
    noises = list(results.table("tails").groupby("noise", sort=False))
    figure, all_axes = panels(len(noises), height=1.5, sharex=True, sharey=True)
    for axes, (noise, rows) in zip(all_axes, noises, strict=True):
        axes.axhline(1, color="black", linewidth=0.5, label="calibrated")
        for method, tail in rows[rows["under"] > 0].groupby("method"):
            colour = PALETTE[METHODS.index(str(method))]
            axes.loglog(tail["nominal"], tail["ratio"], marker="o", label=method, color=colour)
            spread = np.exp(np.outer([-1.96, 1.96], tail["under"] ** -0.5))
            limits = spread * tail["ratio"].to_numpy()
            axes.fill_between(tail["nominal"], *limits, color=colour, alpha=0.12, lw=0)
        axes.set(title=f"{noise} ({abs(rows['correlation'].iloc[0]):.2f})", ylim=(0.01, 300))
    figure.supylabel("Observed / nominal (ratio)", fontsize="medium")
    for axes in all_axes[-3:]:
        axes.set_xlabel("Nominal p-value (probability)")
    shared_legend(figure)
    return figure


def null_accuracy(results: StudyResults) -> Figure:
    table = results.table("null_accuracy")
    figure, all_axes = panels(table["channels"].nunique(), sharey=True)
    for axes, (count, rows) in zip(all_axes, table.groupby("channels"), strict=True):
        axes.axhline(0.01, color="black", linewidth=0.5, label="1%")
        for null, errors in rows.groupby("null"):
            axes.loglog(errors["p"], errors["worst_error"], label=null)
        axes.set(title=f"{count} channels", xlabel="True p-value (probability)", ylim=(1e-4, 1e3))
    all_axes[0].set_ylabel("Worst relative error (fraction)")
    shared_legend(figure)
    return figure
