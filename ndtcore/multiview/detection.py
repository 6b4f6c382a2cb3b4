"""From calibrated views to ranked indications."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias, cast, get_args

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.grid import Grid
from ndtcore.indications import Indications, peaks
from ndtcore.multiview.calibration import Noise
from ndtcore.multiview.drawn_law import FRAMES, drawn_law
from ndtcore.multiview.fusion import Rule, coverage, equivalent_amplitude, fused_log_p
from ndtcore.multiview.library import TunedRule, library_fusion, resel_maxima
from ndtcore.multiview.peak_law import peak_law

_Fuse: TypeAlias = Callable[[Array], tuple[Array, Array | None]]
Law: TypeAlias = Callable[[Array], tuple[Array, Array]]
"""From scores to p-values: of a pixel, and of a peak anywhere in the frame."""


@dataclass(frozen=True)
class Fusion:
    """A rule and its settings.

    resel:       the width of a resel in metres, for views that are not registered (section 6a)
    null_frames: drawn to find p-values where there is no formula; 0 gives no p-values there
    options:     for `library.library_test`
    """

    rule: Rule | TunedRule
    resel: float = 0.0
    null_frames: int = FRAMES
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_tuned(self) -> bool:
        return self.rule not in get_args(Rule)


@dataclass(frozen=True)
class Detection:
    """`fused` is an image of scores. The last two arrays have an entry for each indication.

    Tippett's and Fisher's score is the x / sigma that would be as rare in a single view.
    """

    fused: Array
    indications: Indications
    pixel_p_value: Array | None
    candidate: Array | None


@dataclass(frozen=True)
class Detector:
    """Fuses any number of frames, each (views, z, x), against one calibration."""

    noise: Noise
    grid: Grid
    fuse: _Fuse
    law: Law | None
    remake: Callable[[Noise], "Detector"]

    def __call__(self, images: Array) -> Detection:
        normalised = self.noise.normalise(images)
        if (np.isnan(normalised) & self.noise.valid).any():  # shorter than the pristine record
            return self.remake(replace(self.noise, valid=~np.isnan(normalised)))(images)
        fused, candidates = self.fuse(normalised)
        found = peaks(fused, self.grid)
        pixel_p_value, p_value = self.law(found.score) if self.law else (None, None)
        named = None if candidates is None else candidates[self.grid.nearest(found.position)]
        return Detection(fused, replace(found, p_value=p_value), pixel_p_value, named)


def detector(
    noise: Noise, grid: Grid, fusion: Fusion, expected: Array | None = None, law: Law | None = None
) -> Detector:
    """A tuned rule needs E, (candidates, views, z, x), in the unit of the images.

    `law` is that of an alike calibration, to save drawing frames again.
    """
    if not noise.valid.any():
        raise InputError("every pixel of every view is masked")
    if not fusion.is_tuned:
        plain, formula = _novelty(noise, cast(Rule, fusion.rule))
        law = law if fusion.resel else formula
    elif expected is None:
        raise InputError(f"{fusion.rule} needs `defects` in the set-up")
    else:
        snr = np.where(noise.valid, expected / noise.scale.astype(np.float32), np.nan)
        plain = library_fusion(cast(TunedRule, fusion.rule), snr, **fusion.options)

    def fuse(normalised: Array) -> tuple[Array, Array | None]:
        fused, candidates = plain(resel_maxima(normalised, fusion.resel / grid.step))
        return fused, None if fusion.rule == "mean_best_view" else candidates

    if law is None and fusion.null_frames:
        rng = np.random.default_rng(0)  # so that a record always gets the same p-values
        law = drawn_law(noise, lambda views: fuse(views)[0], rng, fusion.null_frames).p_values
    return Detector(noise, grid, fuse, law, lambda new: detector(new, grid, fusion, expected, law))


def _novelty(noise: Noise, rule: Rule) -> tuple[_Fuse, Law]:
    seen = coverage(noise.valid, noise.correlation)
    law = peak_law(noise, seen, rule)
    return (
        lambda normalised: (equivalent_amplitude(fused_log_p(normalised, seen, rule)), None),
        lambda score: (np.exp(-(score**2) / 2), law.p_value(-(score**2) / 2)),
    )
