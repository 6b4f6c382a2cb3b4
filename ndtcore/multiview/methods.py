"""The detectors of images, and their floor and oracle, as methods of a study.

A specimen holds `views` (views, z, x) and the axes `x` and `z`. If no training specimen is
flaw-free it also holds `walls`, and is calibrated on itself. The tuned rules need `expected`, which
is E for each candidate; (candidates, views, z, x).
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import special

from ndtcore.arrays import Array
from ndtcore.grid import Grid
from ndtcore.indications import Indications, peaks
from ndtcore.multiview import fusion
from ndtcore.multiview.calibration import Noise, calibrate
from ndtcore.multiview.detection import Detection, Fusion, detector
from ndtcore.multiview.library import TunedRule
from ndtcore.multiview.self_calibration import calibrate_without_twin
from ndtcore.specimen import Inputs, Specimen


def grid_of(inputs: Inputs) -> Grid:
    return Grid(inputs["x"], inputs["z"])


def calibrated(
    train: Sequence[Specimen], test: Sequence[Inputs], *, refine: bool = True
) -> Iterator[tuple[Inputs, Noise]]:
    """Each test input with its noise calibration. Without `refine` that is the paper's own."""
    pristine = [specimen.data for specimen in train if not specimen.flaws]
    if pristine:
        views = np.array([data["views"] for data in pristine])
        noise = calibrate(views, grid_of(pristine[0]), refine=refine)
    for inputs in test:
        if not pristine:
            noise = calibrate_without_twin(inputs["views"], inputs["walls"], grid_of(inputs))
        yield inputs, noise


def normalised_views(
    train: Sequence[Specimen], test: Sequence[Inputs], *, refine: bool = True
) -> Iterator[tuple[Array, Grid]]:
    """Each test input as x / sigma, (views, z, x), NaN where masked; and its grid."""
    for inputs, noise in calibrated(train, test, refine=refine):
        yield noise.normalise(inputs["views"]), grid_of(inputs)


def fuse(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator, **settings: Any
) -> Iterator[Indications]:
    """With the settings of `detections`."""
    return (found.indications for found in detections(train, test, **settings))


def detections(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    *,
    rule: fusion.Rule | TunedRule,
    refine: bool = True,
    correct_correlation: bool = True,
    resel_mm: float = 0.0,
    null_frames: int = 0,
    **options: Any,
) -> Iterator[Detection]:
    """Tippett's and Fisher's rules rank by p-value for the local number of views."""
    settings, last = Fusion(rule, resel_mm * 1e-3, null_frames, options), None
    for inputs, noise in calibrated(train, test, refine=refine):
        if noise is not last:
            assumed = noise if correct_correlation else noise.as_independent()
            detect = detector(assumed, grid_of(inputs), settings, inputs.get("expected"))
            last = noise
        yield detect(inputs["views"])


def fuse_as_published(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    rule: fusion.Rule,
    refine: bool = True,
) -> Iterator[Indications]:
    """Ranked by z of eq. 3.4 or 3.6, whatever the local number of views."""
    statistic = {"tippett": fusion.tippett_statistic, "fisher": fusion.fisher_statistic}[rule]
    return (
        peaks(statistic(views), grid)
        for views, grid in normalised_views(train, test, refine=refine)
    )


def single_view(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    view: int | None = None,
) -> Iterator[Indications]:
    """One view alone: that given, or that in which most training flaws are the highest peak."""
    if view is None:
        flawed = [specimen for specimen in train if specimen.flaws]
        images = normalised_views(train, [specimen.data for specimen in flawed])
        margins = [_margins(*image, s) for image, s in zip(images, flawed, strict=True)]
        view = int(np.argmax(np.mean(margins, axis=0)))
    return (peaks(views[view], grid) for views, grid in normalised_views(train, test))


def _margins(views: Array, grid: Grid, specimen: Specimen) -> Array:
    """For each view, 1 if the flaw comes first, and falling quickly the further it is behind."""
    near = np.linalg.norm(grid.points - specimen.flaws[0].position, axis=-1) < 1e-3
    views = np.nan_to_num(views)
    return np.asarray((views[:, near].max(axis=1) / (views.max(axis=(1, 2)) + 1e-30)) ** 4)


def oracle(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator
) -> Iterator[Indications]:
    """The likelihood ratio of each pixel under the true law of independent views.

    View i shows a flaw with chance `law_chance[i]`, at `law_snr`; at least one view shows it.
    """
    for inputs in test:
        amplitude = inputs["views"] / inputs["law_scale"]
        snr, ghost = inputs["law_snr"], inputs["law_artefacts"] / inputs["law_scale"]
        chance = inputs["law_chance"][:, None, None]
        log_ratio = np.log(special.i0e(amplitude * snr)) + amplitude * snr - snr**2 / 2
        log_ratio = np.where(ghost < 0.3, log_ratio, 0)
        fused = np.logaddexp(np.log1p(-chance), np.log(chance) + log_ratio).sum(axis=0)
        yield peaks(fused, grid_of(inputs))
