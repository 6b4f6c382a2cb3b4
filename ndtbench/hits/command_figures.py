"""The figure that `ndtbench hits` draws."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ndtbench.figures.images import ring
from ndtbench.figures.style import TWO_COLUMNS, panels, plain, shared_legend
from ndtcore.hits.files import AXES
from ndtcore.hits.survey import Survey

_DRAWN_HITS, _NUMBERED = 5000, 20


def hits_figure(survey: Survey, indications: pd.DataFrame) -> Figure:
    """Each sensor's heaviest hits, seen along z."""
    figure, (axes,) = panels(1, height=3.0)
    figure.set_figwidth(TWO_COLUMNS)
    for sensor in survey.sensors:
        x, y = 1e3 * survey.on_part(sensor, np.argsort(sensor.weight)[-_DRAWN_HITS:])[:, :2].T
        size = 1.5 if len(x) > 200 else 4
        axes.plot(x, y, ".", markersize=size, mew=0, label=plain(sensor.name), rasterized=True)
    axes.autoscale_view()
    called, first = indications[indications["called"]], indications.head(_NUMBERED)
    ring(axes, called[list(AXES[:2])].to_numpy() * 1e-3, colour="black", label="called")
    axes.plot(first["x_mm"], first["y_mm"], "+", color="black", mew=0.5, label="indication")
    for number, x, y in zip(first["indication"], first["x_mm"], first["y_mm"], strict=True):
        axes.annotate(str(number), (x, y), (6, 4), textcoords="offset points")
    axes.set(xlabel="x (mm)", ylabel="y (mm)", title="Hits, and the first indications by rank")
    shared_legend(figure)
    return figure
