"""The paper's Figs. 3 and 14 to 16."""

import numpy as np
from matplotlib.figure import Figure

from ndtbench.figures.style import PALETTE, TWO_COLUMNS, panels, shared_legend
from ndtbench.resels.command_figures import draw_coverage
from ndtbench.resels.seeded import THRESHOLD_COUNTS, disc_in, scores_of
from ndtbench.results import StudyResults
from ndtcore.stats import detection


def coverage(results: StudyResults) -> Figure:
    figure = Figure(figsize=(TWO_COLUMNS, 1.95), layout="constrained")
    draw_coverage(figure.subplots(), disc_in(results.folder).field, rings=True)
    return figure


def conversion(results: StudyResults, *, indication: int) -> Figure:
    disc, (figure, (axes,)) = disc_in(results.folder), panels(1, height=2.6)
    field, resel = disc.field, disc.known[indication - 1]
    members = np.flatnonzero(field.ring == field.ring[resel])
    for channel, colour in zip(
        np.flatnonzero(field.seen[:, field.ring[resel]]), PALETTE, strict=False
    ):
        amplitude, p = field.amplitude[channel], np.exp(-disc.fused.evidence.surprise[channel])
        order = members[np.argsort(amplitude[members])]
        axes.semilogy(amplitude[order], p[order], color=colour, label=disc.names[channel])
        axes.plot(amplitude[resel], p[resel], "o", color=colour, markersize=6, fillstyle="none")
    axes.axvline(THRESHOLD_COUNTS, color="black", linestyle="--", label="fixed threshold")
    axes.set(xlabel="Resel amplitude (counts)", ylabel="LEN p-value (probability)")
    shared_legend(figure)
    return figure


def roc(results: StudyResults, *, indication: int) -> Figure:
    figure, colours = Figure(figsize=(TWO_COLUMNS, 3.2), layout="constrained"), iter(PALETTE * 3)
    axes = figure.subplots()
    for name, scores in scores_of(results.folder, indication).items():
        pfa, pod = detection.roc(scores.flaws, scores.noise)
        corners = np.diff(pod, prepend=-1, append=2).astype(bool)
        corners = corners[1:] | corners[:-1]
        colour = {"DFD": "black", "ATD": "0.55"}.get(name[:3]) or next(colours)
        axes.semilogx(
            np.maximum(pfa[corners], 1 / len(scores.noise)),
            pod[corners],
            "--" if "two" in name else "-",
            color=colour,
            linewidth=0.8 if name.startswith("LEN") else 1.8,
            label=name,
        )
    axes.set(xlabel="PFA (fraction of resels)", ylabel="POD (fraction)", ylim=(0, 1.02))
    shared_legend(figure)
    return figure
