"""The paper's Figs. 5 to 10 and 12."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ndtbench.figures.style import PALETTE, panels, shared_legend
from ndtbench.resels.law_tables import IRREGULAR, REGULAR
from ndtbench.results import StudyResults

_AMPLITUDE = "Amplitude (counts)"


def _against_uniform(axes: Axes, title: str, top: float = 1) -> None:
    axes.plot([0, 1], [0, 1], color="black", linewidth=0.5, label="uniform", zorder=0)
    axes.set(title=title, xlabel="p-value (probability)", ylabel="C.d.f. (probability)")
    axes.set(xlim=(0, 1.02 * top), ylim=(0, 1.02 * top))


def uniform_laws(results: StudyResults) -> Figure:
    figure, (density, *masses, cumulative) = panels(4, columns=4, height=1.4)
    density.plot([0, 0, 1, 1], [0, 1, 1, 0], color="black")
    density.set(title="(a) Continuous", xlabel="x (probability)", ylabel="Density (per unit x)")
    laws = {"(b) Regular": REGULAR[::-1], "(c) Irregular": IRREGULAR[::-1]}
    for axes, (title, levels), colour in zip(masses, laws.items(), PALETTE, strict=False):
        mass = np.diff(levels, prepend=0)
        axes.bar(levels, mass, 0.02, color=colour)
        axes.set(title=title, xlabel="x (probability)", ylabel="Mass (probability)", xlim=(0, 1.02))
        cumulative.plot(levels, np.cumsum(mass), "o", color=colour)
    _against_uniform(cumulative, "(d) All three")
    return figure


def two_rings(results: StudyResults) -> Figure:
    figure, all_axes = panels(2, sharex=True, sharey=True)
    rings = results.table("two_rings").query("pair == 0").groupby("ring")
    for axes, (name, rows) in zip(all_axes, rings, strict=True):
        top = rows.iloc[-1]
        axes.bar(rows["amplitude"], rows["mass"], 0.7)
        axes.plot(top["amplitude"], top["mass"] + 0.015, "v", color="black")
        fitted, ranked = top["p_semi_parametric"], top["p_discrete"]
        title = f"({name}) p = {fitted:.1e} at the top; {ranked:.1e} by rank"
        axes.set(title=title, xlabel=_AMPLITUDE, ylabel="Mass (probability)")
    return figure


def semi_parametric(results: StudyResults) -> Figure:
    rows = results.table("two_rings").query("pair == 0 and ring == 'a'")
    figure, (tail, whole, zoomed) = panels(3)
    tail.semilogy(rows["amplitude"], rows["p_discrete"], "s", color="0.55", label="discrete")
    tail.semilogy(rows["amplitude"], rows["p_semi_parametric"], ".-", label="semi-parametric")
    tail.axvline(rows["threshold"].iloc[0], color="black", linestyle="--", label="transition")
    tail.set(title="Fig. 7", xlabel=_AMPLITUDE, ylabel="p-value (probability)")
    for axes, title, top in ((whole, "Fig. 8a", 1), (zoomed, "Fig. 8b", 0.12)):
        axes.plot(rows["p_semi_parametric"], rows["p_discrete"], "o")
        _against_uniform(axes, title, top)
    shared_legend(figure)
    return figure


def consensus(results: StudyResults) -> Figure:
    table, (figure, all_axes) = results.table("consensus"), panels(3)
    titles = {"continuous": "(a) Continuous", "uncompensated": "(b) Discrete"}
    titles["sampled"] = "(c) Discrete, compensated"
    for axes, (column, title) in zip(all_axes, titles.items(), strict=True):
        axes.plot(table["nominal"], table[column], label="the paper's test")
        _against_uniform(axes, title)
    all_axes[2].plot(table["nominal"], table["exact"], "--", label="exact convolution")
    shared_legend(figure)
    return figure


def sampling_error(results: StudyResults) -> Figure:
    figure, (axes,) = panels(1, height=2.2)
    for sampler, rows in results.table("sampling_error").groupby("sampler"):
        axes.loglog(rows["draws"], rows["error"], "o-", label=sampler)
    axes.set(xlabel="Draws (count)", ylabel="R.m.s. relative error (fraction)")
    shared_legend(figure)
    return figure


def tail_deviation(results: StudyResults) -> Figure:
    table, (figure, all_axes) = results.table("tail_deviation").query("inputs == 5"), panels(3)
    views = {"(a) Ring a": ("a", 1), "(b) Ring a, near 0": ("a", 0.01), "Ring b": ("b", 0.01)}
    for axes, (title, (ring, top)) in zip(all_axes, views.items(), strict=True):
        for model, rows in table[table["ring"] == ring].groupby("model"):
            dashes = "--" if model == "shape to -1" else "-"
            axes.plot(rows["nominal"], rows["observed"], dashes, label=model)
        _against_uniform(axes, title, top)
        axes.locator_params(nbins=4)
    shared_legend(figure)
    return figure


def detectors(results: StudyResults) -> Figure:
    figure, (alike, noisy) = panels(2, height=2.2)
    for case, rows in results.table("detectors").groupby(["signals", "noises"]):
        axes = noisy if rows["noises"].any() else alike
        inputs = sum(np.array(case))
        for name, colour in zip(("dfd", "and", "or"), PALETTE, strict=False):
            dashes, label = "-" if inputs == 4 else "--", f"{name}, {inputs} inputs"
            axes.semilogy(rows["amplitude"], rows[name], dashes, color=colour, label=label)
        axes.set(xlabel=_AMPLITUDE, ylabel="Output (probability)")
    alike.set_title("(a) All inputs at the amplitude")
    noisy.set_title("(b) One input at the amplitude, and noise")
    shared_legend(figure)
    return figure
