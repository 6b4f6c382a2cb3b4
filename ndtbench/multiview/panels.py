"""Figures of the multi-view studies."""

import numpy as np
from matplotlib.figure import Figure

from ndtbench.figures.images import decibels, ring, show
from ndtbench.figures.style import TWO_COLUMNS, method_style, panels, shared_legend
from ndtbench.results import StudyResults
from ndtcore.multiview.calibration import Noise
from ndtcore.multiview.detection import detector
from ndtcore.multiview.fusion import Rule, view_log_p
from ndtcore.multiview.methods import calibrated, grid_of
from ndtcore.specimen import Specimen
from ndtcore.ultrasound.rays import PATHS, views

_RULES: tuple[Rule, ...] = ("tippett", "fisher")


def _example(results: StudyResults, condition: str) -> tuple[Specimen, Noise]:
    """The first flawed test specimen."""
    stored = results.specimens(condition)
    first = [
        s for s, replicate in zip(stored.specimens, stored.replicates, strict=True) if not replicate
    ]
    specimen = next(s for s in first if s.role == "test" and s.flaws)
    train = [s for s in first if s.role == "train"]
    return specimen, next(calibrated(train, [specimen.data]))[1]


def all_views(results: StudyResults, *, condition: str) -> Figure:
    """As the paper's Fig. 2. The views are tiles of one image, which is far quicker to draw."""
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
    (left, right), (top, bottom) = 1e3 * grid.x[[0, -1]], 1e3 * grid.z[[0, -1]]
    columns = min(7, len(names))
    rows, pitch_x = -(-len(names) // columns), 1.08 * (right - left)
    pitch_z = bottom - top + pitch_x * columns / 45
    height = 0.8 * TWO_COLUMNS * rows * pitch_z / (columns * pitch_x) + 0.55
    figure = Figure(figsize=(TWO_COLUMNS, 2 * height), layout="constrained")
    for axes, (title, (images, lowest, unit)) in zip(
        figure.subplots(2), halves.items(), strict=True
    ):
        for index, name in enumerate(names):
            x, z = index % columns * pitch_x, index // columns * pitch_z
            extent = x + left, x + right, z + bottom, z + top
            image = axes.imshow(images[index], extent=extent, vmin=lowest, vmax=lowest + 40)
            axes.text(x + left, z + top, name, va="bottom", fontsize=6)
        x_ticks, z_ticks = (
            np.round(np.interp([0.15, 0.85], [0, 1], s)) for s in ((left, right), (top, bottom))
        )
        axes.set_xticks(
            np.add.outer(pitch_x * np.arange(columns), x_ticks).ravel(),
            [f"{x:g}" for x in x_ticks] * columns,
        )
        axes.set_yticks(
            np.add.outer(pitch_z * np.arange(rows), z_ticks).ravel(),
            [f"{z:g}" for z in z_ticks] * rows,
        )
        axes.set(
            xlim=(left, (columns - 1) * pitch_x + right),
            ylim=((rows - 1) * pitch_z + bottom, bottom - pitch_z),
        )
        axes.set(title=title, xlabel="x (mm)", ylabel="z (mm)")
        axes.spines[:].set_visible(False)
        figure.colorbar(image, ax=axes, label=f"Amplitude ({unit})", shrink=0.8)
    return figure


def fused(results: StudyResults, *, conditions: list[str]) -> Figure:
    """Each rule's fused image, and the number of views behind each pixel."""
    figure, all_axes = panels(3 * len(conditions), height=1.65)
    for row, condition in enumerate(conditions):
        specimen, noise = _example(results, condition)
        grid, (*rule_axes, count_axes) = grid_of(specimen.data), all_axes[3 * row : 3 * row + 3]
        for axes, rule in zip(rule_axes, _RULES, strict=True):
            image = decibels(detector(noise, grid, rule)(specimen.data["views"]).fused)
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
        for test, tail in rows.groupby("test", sort=False):
            style = method_style(str(test), "floor", results.colours)
            axes.loglog(tail["nominal"], tail["observed"], label=test, **style)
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
