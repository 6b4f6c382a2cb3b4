"""Tables that check the noise model, on simulated speckle and on real copper."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from ndtbench.columns import Rows
from ndtbench.multiview.measured_source import copper_record
from ndtbench.multiview.speckle_source import square_grid
from ndtcore.arrays import Array
from ndtcore.multiview.calibration import calibrate
from ndtcore.multiview.fusion import (
    coverage,
    fisher_statistic,
    fused_log_p,
    view_log_p,
)
from ndtcore.multiview.speckle import cell_area
from ndtcore.ultrasound.imaging import image_records
from ndtcore.ultrasound.rays import views
from ndtsim.speckle import draw_speckle, draw_views

_LEVELS = np.geomspace(1e-4, 1, 17)


def sigma_errors(rng: np.random.Generator, *, records: int) -> Rows:
    """The error of sigma in each view, at the paper's 100 x 100 pixels."""
    grid = square_grid(100)
    for record in range(records):
        speckle = draw_speckle(rng, grid)
        noise = calibrate(draw_views(rng, speckle), grid)
        true = np.exp(np.log(speckle.scale).mean(axis=(1, 2)))
        for view, error in enumerate(noise.sigma / true - 1):
            yield {"record": record, "view": view, "error": error}


def pixel_tails(rng: np.random.Generator, *, records: int, shared: list[float]) -> Rows:
    """How often fresh flaw-free pixels fall under each nominal p-value."""
    grid = square_grid(100)
    for share in shared:
        speckle = draw_speckle(rng, grid, shared=share)
        noise = calibrate(draw_views(rng, speckle), grid)
        independent, measured = coverage(noise.valid), coverage(noise.valid, noise.correlation)
        clear = np.abs(speckle.artefacts) < 0.05 * speckle.scale
        log_p: dict[str, list[Array]] = {}
        for _ in range(records):
            images = draw_views(rng, speckle)
            normalised = noise.normalise(images)
            for test, values in {
                "true sigma": view_log_p((np.abs(images) / speckle.scale)[clear]),
                "one view": view_log_p(normalised),
                "tippett": fused_log_p(normalised, measured, "tippett"),
                "fisher": fused_log_p(normalised, measured, "fisher"),
                "fisher_independent": fused_log_p(normalised, independent, "fisher"),
            }.items():
                log_p.setdefault(test, []).append(_share_under(values))
        for test, shares in log_p.items():
            for level, observed in zip(_LEVELS, np.mean(shares, axis=0), strict=True):
                yield {"shared": share, "test": test, "nominal": level, "observed": observed}


def _share_under(log_p: Array) -> Array:
    values = np.sort(log_p[np.isfinite(log_p)])
    return np.asarray(np.searchsorted(values, np.log(_LEVELS), "right") / len(values))


def noise_by_coverage(rng: np.random.Generator, *, records: int) -> Rows:
    """The mean of eq. 3.6 in flaw-free records, by the local number of views."""
    grid = square_grid(100)
    speckle = draw_speckle(rng, grid)
    noise = calibrate(draw_views(rng, speckle), grid)
    fused = [fisher_statistic(noise.normalise(draw_views(rng, speckle))) for _ in range(records)]
    count, mean = noise.valid.sum(axis=0), np.mean(fused, axis=0)
    for local, pixels in zip(*np.unique(count, return_counts=True), strict=True):
        yield {"views": local, "pixels": pixels, "mean_z_fisher": mean[count == local].mean()}


def _copper_views(
    files: Mapping[str, Path], z_mm: tuple[float, float]
) -> Iterator[tuple[str, Array, float, float]]:
    """Each view's name, its x / sigma with nothing masked, its cell area and the share kept."""
    record, setup = copper_record(files, z_mm)
    images = next(image_records([record], setup)).views
    noise = calibrate(images, setup.region.grid, refine=False)
    for index, name in enumerate(views(setup.geometry.paths)):
        has_data = np.isfinite(images[index])
        if noise.valid[index].any():
            amplitude = (np.abs(images[index]) / noise.scale[index])[has_data]
            yield (
                name,
                amplitude,
                float(cell_area(noise.roughness[index])),
                noise.valid[index][has_data].mean(),
            )


def copper_moments(
    rng: np.random.Generator, *, files: Mapping[str, Path], z_mm: tuple[float, float]
) -> Rows:
    """Rayleigh speckle has a moment ratio of 1, within the standard error given."""
    for name, amplitude, cell, kept in _copper_views(files, z_mm):
        cells = len(amplitude) / cell
        yield {
            "view": name,
            "independent_values": round(cells),
            "moment_ratio": np.mean(amplitude**4) / (2 * np.mean(amplitude**2) ** 2),
            "standard_error": cells**-0.5,
            "share_unmasked": kept,
        }


def copper_tails(
    rng: np.random.Generator, *, files: Mapping[str, Path], z_mm: tuple[float, float]
) -> Rows:
    for name, amplitude, _, _ in _copper_views(files, z_mm):
        for level in np.linspace(0, 5, 41):
            yield {"view": name, "amplitude": level, "observed": np.mean(amplitude > level)}
