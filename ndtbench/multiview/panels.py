"""Figures of the multi-view studies."""

import numpy as np
from matplotlib.figure import Figure

from ndtbench.figures.images import decibels, ring, show, tiles, tiles_height
from ndtbench.figures.methods import line_style
from ndtbench.figures.style import TWO_COLUMNS, panels, shared_legend
from ndtbench.results import StudyResults
from ndtcore.multiview.calibration import Noise
from ndtcore.multiview.detection import Fusion, detector
from ndtcore.multiview.fusion import Rule, view_log_p
from ndtcore.multiview.methods import calibrated, grid_of
from ndtcore.specimen import Specimen
from ndtcore.ultrasound.rays import PATHS, views

_RULES: tuple[Rule, ...] = ("tippett", "fisher")


def _example(results: StudyResults, condition: str) -> tuple[Specimen, Noise]:
    (train, _), specimen = results.specimens(condition).replicate(0), results.example(condition)
    return specimen, next(calibrated(train, [specimen.data]))[1]


def all_views(results: StudyResults, *, condition: str) -> Figure:
    """As the paper's Fig. 2."""
    specimen, noise = _example(results, condition)
    data, grid = specimen.data, grid_of(specimen.data)
    raw = np.abs(data["views"] + data.get("walls", 0))
    names = list(views(PATHS if len(raw) > 3 else PATHS[:2]))
    halves = {
        "(a) Raw": (decibels(raw / np.nanmax(raw)), -40, "dB re the largest"),
        "(b) Calibrated": (
            decibels(noise.normalise(data["views"]) / np.sqrt(2)),
            0,
            "dB re RMS noise",
        ),
    }
    columns = min(7, len(names))
    size = TWO_COLUMNS, 2 * tiles_height(len(names), grid, columns)
    figure = Figure(figsize=size, layout="constrained")
    for axes, title in zip(figure.subplots(2), halves, strict=True):
        images, lowest, unit = halves[title]
        image = tiles(axes, images, names, grid, columns, vmin=lowest, vmax=lowest + 40)
        axes.set_title(title)
        figure.colorbar(image, ax=axes, label=f"Amplitude ({unit})", shrink=0.8)
    return figure


def fused(results: StudyResults, *, conditions: list[str]) -> Figure:
    """Each rule's fused image, and the number of views behind each pixel."""
    figure, all_axes = panels(3 * len(conditions), height=1.65)
    for row, condition in enumerate(conditions):
        specimen, noise = _example(results, condition)
        grid, (*rule_axes, count_axes) = grid_of(specimen.data), all_axes[3 * row : 3 * row + 3]
        for axes, rule in zip(rule_axes, _RULES, strict=True):
            image = decibels(detector(noise, grid, Fusion(rule))(specimen.data["views"]).fused)
            figure.colorbar(show(axes, image, grid, vmin=0), label="Score (dB)", shrink=0.85)
            ring(axes, np.array([flaw.position for flaw in specimen.flaws]))
            axes.set_title(f"{condition}: {rule}")
        counts = show(count_axes, noise.valid.sum(axis=0), grid, cmap="cividis", vmin=0)
        figure.colorbar(counts, label="Views (count)", shrink=0.85)
        count_axes.set_title(f"{condition}: coverage")
    for axes in all_axes:
        axes.set(xlabel="x (mm)", ylabel="z (mm)")
    return figure


def pixel_tails(results: StudyResults) -> Figure:
    table = results.table("pixel_tails")
    figure, all_axes = panels(table["shared"].nunique(), sharey=True)
    for axes, (shared, rows) in zip(all_axes, table.groupby("shared"), strict=True):
        axes.plot([1e-4, 1], [1e-4, 1], color="black", linewidth=0.5, label="uniform")
        for test, tail in rows[rows["test"] != "true sigma"].groupby("test", sort=False):
            axes.loglog(tail["nominal"], tail["observed"], **line_style(results, str(test)))
        axes.set(title=f"coherence between views {shared}", xlabel="Nominal p-value (probability)")
    all_axes[0].set_ylabel("Pixels under it (fraction)")
    shared_legend(figure)
    return figure


def copper_tails(results: StudyResults) -> Figure:
    figure, (axes,) = panels(1, height=2.3)
    for view, tail in results.table("copper_tails").groupby("view"):
        axes.semilogy(tail["amplitude"], tail["observed"].where(tail["observed"] > 0), label=view)
    amplitude = np.linspace(0, 5)
    axes.plot(amplitude, np.exp(view_log_p(amplitude)), "k:", label="Rayleigh")
    axes.set(xlabel="Levelled amplitude (multiples of sigma)", ylabel="Pixels above it (fraction)")
    axes.set_ylim(1e-5, 1.2)
    shared_legend(figure)
    return figure
