"""From a pixel's p-value to the chance of such a peak anywhere in a flaw-free frame.

High pixels come in clumps, and the clumps are nearly Poisson. Their expected number is the pixel
p-value times a number of trials: the sum, over pixels, of the chance that a high pixel tops its
neighbours along both axes. That is the pixel count for a coarse grid, and the Euler
characteristic of a chi-square field for a fine one.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ndtcore.arrays import Array
from ndtcore.multiview.calibration import Noise
from ndtcore.multiview.fusion import Coverage, Rule

_LOG_P = -np.geomspace(300, 1, 48)


@dataclass(frozen=True)
class PeakLaw:
    log_trials: Array

    def p_value(self, pixel_log_p: Array) -> Array:
        clumps = np.exp(pixel_log_p + np.interp(pixel_log_p, _LOG_P, self.log_trials))
        return np.asarray(np.maximum(-np.expm1(-clumps), np.exp(pixel_log_p)))


def peak_law(noise: Noise, seen: Coverage, rule: Rule) -> PeakLaw:
    pixels = np.bincount(seen.set_of_pixel.ravel())
    occupied = seen.sets.any(axis=1)
    sets, pixels = seen.sets[occupied].astype(float), pixels[occupied]
    count, p = sets.sum(axis=1), np.exp(_LOG_P)[:, None]
    shares = sets / count[:, None]
    if rule == "tippett":  # each view has its own clumps
        view_p = p / np.average(count, weights=pixels)
        per_pixel = _trials(view_p, np.ones(1), noise.roughness, noise.uncertainty)
        return PeakLaw(np.log(per_pixel @ (pixels @ shares)))
    independent = np.round(1 / ((shares @ noise.correlation) * shares).sum(axis=1), 1)
    per_pixel = _trials(p, independent, shares @ noise.roughness, shares @ noise.uncertainty)
    return PeakLaw(np.log(per_pixel @ pixels))


def _trials(p: Array, views: Array, rates: Array, uncertainty: Array) -> Array:
    """Trials per pixel, for a sum of `views` intensities at each level p; (levels, rates)."""
    distinct, row = np.unique(views, return_inverse=True)
    total = special.gammainccinv(distinct, p)[:, row]
    radius = np.sqrt(2 * total)
    steepness = np.maximum(radius - (2 * views - 1) / radius, 1)[..., None]
    tops_neighbours = special.erf(steepness * np.sqrt(np.tanh(rates / 4) / 2)).prod(axis=-1)
    # Error in sigma turns the exponential tail into a power law, as it turns z into Student's t.
    excess, variance = total - views + 1, uncertainty / views + 1e-9
    widening = excess - np.log1p(excess * variance) / variance
    # The errors of several views average out, but 1 / sigma^2 stays too high on average.
    return np.asarray(tops_neighbours * np.exp(widening + excess * (uncertainty - variance)))
