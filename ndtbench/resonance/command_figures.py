"""The figures that `ndtbench resonance` draws."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ndtbench.figures.style import PALETTE, panels, plain, shared_legend
from ndtcore.resonance.inspector import Inspector


def template_figure(inspector: Inspector) -> Figure:
    found, marks = inspector.model.resonances, inspector.frequencies / 1e3
    frequency = inspector.rate * np.exp(found.axis.centres) / 1e3
    shown = (frequency > marks.min() / 1.5) & (frequency < marks.max() * 1.5)
    level = 10 * np.log10(found.template)
    figure, (axes,) = panels(1, height=2.3)
    axes.semilogx(frequency[shown], level[shown], linewidth=0.5, label="good parts")
    axes.plot(marks, np.full(len(marks), level.max() + 3), "|", label="resonances")
    axes.set(xlabel="Frequency (kHz)", ylabel="Power (dB re the strongest)")
    shared_legend(figure)
    return figure


def scores_figure(inspector: Inspector, scores: pd.DataFrame, worst: pd.DataFrame) -> Figure:
    """Every score by rank, and what changed in the most suspect recording."""
    figure, (ranks, changes) = panels(2, height=2.2)
    for verdict, colour in ("good", PALETTE[0]), ("suspect", PALETTE[1]):
        own = scores[scores["verdict"] == verdict]
        ranks.semilogy(own.index + 1, own["score"], "o", color=colour, label=verdict)
    ranks.axhline(inspector.threshold, color="black", linestyle=":", label="threshold")
    ranks.locator_params(axis="x", integer=True)
    ranks.set(xlabel="Recording (rank)", ylabel="Score (about 1 for a good part)")
    for kind, colour, marker in ("shift", PALETTE[2], "o"), ("widening", PALETTE[3], "s"):
        place = worst["frequency_hz"] / 1e3
        changes.semilogx(place, worst[f"{kind}_z"], marker, color=colour, label=kind)
    changes.axhline(0, color="black", linewidth=0.5)
    changes.set(xlabel="Resonance (kHz)", ylabel="Change (standard deviations)")
    changes.set_title(plain(scores["file"].iloc[0]))
    shared_legend(figure)
    return figure
