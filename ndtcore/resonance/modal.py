"""Our detector: how far each resonance's frequency and width are from where the others put it.

Good parts differ in a few ways that move many resonances together, such as material, thickness and
overall damping. A factor model learns those, and what it cannot explain is suspect.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.resonance.resonances import Resonances, find_resonances
from ndtcore.stats.conformal import conformal_p_values, hold_out, least_calibration

LEAST_TO_FIT = 9
_MOST_FACTORS, _PARTS_PER_FACTOR = 8, 10
_TAIL = 16.0  # Student's degrees of freedom: one wild measurement must not condemn a part
_LEAST_SPREAD, _LEAST_UNEXPLAINED = 1e-6, 1e-4
_STRAY = 8.0  # times the median score
_NORMAL_QUARTILE = 0.6745


@dataclass(frozen=True)
class Departure:
    """Arrays are (2, resonances), for ln(frequency) and ln(width).

    `change` is the measured value minus that which all the others predict, and `z` is the same in
    standard deviations of good parts.
    """

    change: Array
    z: Array

    @property
    def score(self) -> float:
        return float(_TAIL * np.log1p(self.z**2 / _TAIL).mean())


@dataclass(frozen=True)
class Modal:
    """`usual` is the good parts' mean of `Resonances.measure`, and `precision` the inverse of its
    covariance. `calibration` holds the scores of good parts that had no part in the fit."""

    resonances: Resonances
    usual: Array
    precision: Array
    calibration: Array

    def departure(self, signal: Array) -> Departure:
        """Of one recording, (channels, samples)."""
        return self.compare(self.resonances.measure(signal))

    def compare(self, measured: Array) -> Departure:
        pull = self.precision @ (measured - self.usual).ravel()
        own = np.diag(self.precision).clip(1e-12)
        return Departure((pull / own).reshape(2, -1), (pull / np.sqrt(own)).reshape(2, -1))

    def p_value(self, score: float) -> float:
        return float(conformal_p_values(np.array(score), self.calibration))


def fit_modal(signals: Sequence[Array], parts: int | None = None) -> Modal:
    """From recordings of good parts, by default one of each. It has no calibration yet."""
    resonances = find_resonances(signals)
    measured = np.array([resonances.measure(signal).ravel() for signal in signals])
    factors = min(_MOST_FACTORS, (parts or len(signals)) // _PARTS_PER_FACTOR)
    precision = _blind_to_scale(np.linalg.inv(_covariance(measured, factors)))
    return Modal(resonances, measured.mean(axis=0).reshape(2, -1), precision, np.empty(0))


def train_modal(
    signals: Sequence[Array], parts: Array, rng: np.random.Generator, *, pfa: float
) -> Modal:
    """Fit on some parts, and calibrate on one recording of each of the others."""
    count = len(np.unique(parts))
    held = hold_out(rng, parts, calibration_size(count, pfa))
    shuffled = rng.permutation(np.flatnonzero(held))
    one_each = shuffled[np.unique(parts[shuffled], return_index=True)[1]]
    model = fit_modal(list(compress(signals, ~held)), count - len(one_each))
    scores = [model.departure(signals[k]).score for k in one_each]
    return replace(model, calibration=np.sort(scores))


def strays(model: Modal, signals: Sequence[Array]) -> Mask:
    """Marks training recordings that are far from the rest, by their score or from the medians.

    The score alone would miss one that the fit has absorbed.
    """
    measured = np.array([model.resonances.measure(signal) for signal in signals])
    change = measured - np.median(measured, axis=0)
    change[:, 0] -= np.median(change[:, 0], axis=1, keepdims=True)
    spread = (np.median(np.abs(change), axis=0) / _NORMAL_QUARTILE).clip(_LEAST_SPREAD)
    plain = [Departure(own, own / spread).score for own in change]
    scores = np.array([plain, [model.compare(own).score for own in measured]])
    return np.asarray((scores > _STRAY * np.median(scores, axis=1, keepdims=True)).any(axis=0))


def calibration_size(parts: int, pfa: float) -> int:
    """A quarter of the parts, or as many more as the false-alarm rate needs."""
    if not 0 < pfa < 1:
        raise InputError(f"the false-alarm rate must lie between 0 and 1, not {pfa:g}")
    needed, spare = least_calibration(pfa), parts - LEAST_TO_FIT
    if spare < needed:
        advice = f", or ask for a rate of {np.ceil(1e4 / (spare + 1)) / 1e4:g}" if spare > 0 else ""
        raise InputError(
            f"too few good parts for a false-alarm rate of {pfa:g}: there are {parts}, and it "
            f"takes {LEAST_TO_FIT + needed} ({LEAST_TO_FIT} to fit and {needed} to set the "
            f"threshold). Add parts{advice}"
        )
    return min(max(needed, parts // 4), spare)


def _covariance(measured: Array, factors: int) -> Array:
    spread = measured.std(axis=0, ddof=1).clip(_LEAST_SPREAD)
    correlation = np.eye(len(spread))
    if factors := min(factors, len(spread) // 3):
        from sklearn.decomposition import FactorAnalysis
        from sklearn.exceptions import ConvergenceWarning

        analysis = FactorAnalysis(factors, svd_method="lapack", max_iter=50, tol=0.1)
        # Where one factor explains a measurement almost wholly, the likelihood creeps for ever.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            analysis.fit((measured - measured.mean(axis=0)) / spread)
        correlation = analysis.get_covariance() + _LEAST_UNEXPLAINED * correlation
    return np.asarray(correlation * np.outer(spread, spread))


def _blind_to_scale(precision: Array) -> Array:
    """Gives a common factor on all frequencies an infinite variance."""
    common = np.repeat([1.0, 0.0], len(precision) // 2)
    pull = precision @ common
    return np.asarray(precision - np.outer(pull, pull / (common @ pull)))
