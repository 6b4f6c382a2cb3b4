"""The work behind `ndtbench sensitivity`: from a set-up to maps and best views."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from ndtbench.figures.images import decibels, show, tiles, tiles_height
from ndtbench.figures.style import TWO_COLUMNS, journal_style, plain
from ndtbench.outputs import staged
from ndtbench.parquet import write_results
from ndtbench.terminal import progress
from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming
from ndtcore.grid import Grid
from ndtcore.io.records import only_record
from ndtcore.io.setup import Setup, read_setup
from ndtcore.multiview.expectation import expected_views
from ndtcore.multiview.inspection import calibrate_on
from ndtcore.ultrasound.rays import PATHS, views
from ndtcore.ultrasound.sensitivity import sensitivity

_RANGE_DB = 40


def map_sensitivity(
    setup: Path | str,
    *,
    out: Path | str,
    pristine: Path | str | None = None,
    reference: Path | str | None = None,
) -> pd.DataFrame:
    """Write sensitivity.parquet, which is also returned, best_view.parquet and the maps.

    With a `pristine` record, amplitudes are in the unit of its images and the best view has the
    highest SNR. Without one, the largest amplitude is 1 and the best view is the strongest.
    """
    settings = read_setup(Path(setup))
    if not settings.defects:
        raise InputError(f"{setup}: it lists no `defects`")
    if pristine:
        record = only_record(Path(pristine))
        hole = only_record(Path(reference)) if reference else None
        amplitude = expected_views(record, settings, reference=hole)
        noise = calibrate_on(record, settings)
        merit = amplitude * (noise.valid / noise.scale).astype(np.float32)
    elif reference:
        raise InputError("a reference record scales the maps to a pristine one: give both")
    else:
        with blaming(setup):
            amplitude = merit = _unscaled(settings)
    names = list(views(PATHS if settings.specimen.thickness_mm else PATHS[:2]))
    best = np.where(merit.any(axis=1), merit.argmax(axis=1), -1)
    table = _rows(settings, view=names).assign(amplitude=amplitude.ravel())
    chosen = _rows(settings).assign(view=pd.Categorical.from_codes(best.ravel(), pd.Index(names)))
    with staged(Path(out)) as scratch, journal_style():
        write_results(table, scratch / "sensitivity.parquet")
        write_results(chosen, scratch / "best_view.parquet")
        levels = decibels(amplitude / amplitude.max())
        with PdfPages(scratch / "sensitivity.pdf", metadata={"CreationDate": None}) as pages:
            for page, name in progress(enumerate(settings.defects), "Maps", len(best)):
                figure = _maps(name, levels[page], best[page], names, settings.region.grid)
                pages.savefig(figure)
                if not page:
                    figure.savefig(scratch / "sensitivity.png")
    return table


def _unscaled(setup: Setup) -> Array:
    if setup.array is None:
        raise InputError("it has no `array`: add one, or give a pristine record")
    defects, points = list(setup.defects.values()), setup.region.grid.points
    amplitude = sensitivity(defects, setup.geometry, setup.array.probe, points)
    return np.asarray(amplitude / amplitude.max())


def _rows(setup: Setup, **between: list[str]) -> pd.DataFrame:
    """One for each defect, label of any axis between, and pixel."""
    grid = setup.region.grid
    labels = {"defect": list(setup.defects), **between}
    axes = {name: pd.CategoricalIndex(own, own) for name, own in labels.items()}
    places = {"z_mm": np.round(grid.z * 1e3, 6), "x_mm": np.round(grid.x * 1e3, 6)}
    index = pd.MultiIndex.from_product([*axes.values(), *places.values()], names=[*axes, *places])
    return index.to_frame(index=False)[[*axes, "x_mm", "z_mm"]]


def _maps(defect: str, levels: Array, best: Array, names: list[str], grid: Grid) -> Figure:
    columns = min(7, len(names))
    heights = tiles_height(len(names), grid, columns), 2.6
    figure = Figure(figsize=(TWO_COLUMNS, sum(heights)), layout="constrained")
    top, bottom = figure.subplots(2, height_ratios=heights)
    image = tiles(top, levels, names, grid, columns, vmin=-_RANGE_DB, vmax=0)
    figure.colorbar(image, ax=top, label="Amplitude (dB re the largest of any defect)", shrink=0.8)
    top.set_title(plain(defect))
    winners = np.unique(best[best >= 0])
    colours = ListedColormap(colormaps["cividis"](np.linspace(0, 1, max(len(winners), 1))))
    ranks = np.where(best < 0, np.nan, np.searchsorted(winners, best))
    image = show(bottom, ranks, grid, cmap=colours, vmin=-0.5, vmax=colours.N - 0.5)
    bar = figure.colorbar(image, ax=bottom)
    bar.set_ticks(range(len(winners)), labels=[names[view] for view in winners])
    bottom.set(title="Best view", xlabel="x (mm)", ylabel="z (mm)")
    return figure
