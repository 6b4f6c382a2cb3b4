"""From calibrated views to ranked indications."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.grid import Grid
from ndtcore.indications import Indications, peaks
from ndtcore.multiview.calibration import Noise
from ndtcore.multiview.fusion import Rule, coverage, equivalent_amplitude, fused_log_p
from ndtcore.multiview.peak_law import peak_law


@dataclass(frozen=True)
class Detection:
    """`fused` is an image of scores: the x / sigma that would be as rare in a single view."""

    fused: Array
    indications: Indications


def detector(noise: Noise, grid: Grid, rule: Rule) -> Callable[[Array], Detection]:
    """Prepare to fuse any number of frames, each (views, z, x), against one calibration."""
    if not noise.valid.any():
        raise InputError("every pixel of every view is masked")
    seen = coverage(noise.valid, noise.correlation)
    law = peak_law(noise, seen, rule)

    def detect(images: Array) -> Detection:
        normalised = noise.normalise(images)
        if (np.isnan(normalised) & noise.valid).any():  # a shorter record than the pristine one
            return detector(replace(noise, valid=~np.isnan(normalised)), grid, rule)(images)
        fused = equivalent_amplitude(fused_log_p(normalised, seen, rule))
        found = peaks(fused, grid)
        p_value = law.p_value(-(found.score**2) / 2)
        return Detection(fused, Indications(found.position, found.score, p_value))

    return detect
