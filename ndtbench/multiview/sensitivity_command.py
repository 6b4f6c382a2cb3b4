"""The work behind `ndtbench sensitivity`: from a set-up to maps and best views."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.backends.backend_pdf import PdfPages

from ndtbench.figures.images import decibels
from ndtbench.figures.style import journal_style
from ndtbench.multiview.command_figures import sensitivity_figure
from ndtbench.outputs import staged
from ndtbench.parquet import write_results
from ndtbench.terminal import progress
from ndtcore.arrays import Array
from ndtcore.errors import InputError, blaming
from ndtcore.io.records import only_record
from ndtcore.io.setup import Setup, read_setup
from ndtcore.multiview.expectation import expected_views
from ndtcore.multiview.inspection import calibrate_on
from ndtcore.ultrasound.rays import PATHS, views
from ndtcore.ultrasound.sensitivity import sensitivity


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
                figure = sensitivity_figure(
                    name, levels[page], best[page], names, settings.region.grid
                )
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
