"""Curves and figures of merit of a detector. A call is a score at or above the threshold.

`flaws` holds each flaw's score, -inf if it was missed. `clean` holds each flaw-free specimen's
highest score. Statistics return one value for each column of the draws.
"""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.stats.resampling import Draws, Sample, mean, rate

# The weight of the unseen specimens in statistics of two samples. Each sample has one, so at
# half weight they count as one in all.
_TWO_SAMPLE_WEIGHT = 0.5


@dataclass(frozen=True)
class FalseCalls:
    """The scores of all indications on flaw-free specimens, and those specimens' highest scores."""

    calls: Sample
    specimens: Sample


def _count_from(scores: Array, thresholds: Array) -> Array:
    return len(scores) - np.searchsorted(np.sort(scores), thresholds)


def roc(flaws: Array, clean: Array) -> tuple[Array, Array]:
    """PFA and POD at every threshold, from (0, 0) to (1, 1)."""
    thresholds = np.append(np.inf, np.unique(np.append(flaws, clean))[::-1])
    return _count_from(clean, thresholds) / len(clean), _count_from(flaws, thresholds) / len(flaws)


def free_response(flaws: Array, calls: Array, specimens: int) -> tuple[Array, Array]:
    """False calls per specimen, and POD, at every threshold."""
    scores = np.append(flaws, calls)
    thresholds = np.append(np.inf, np.unique(scores[scores > -np.inf])[::-1])
    return _count_from(calls, thresholds) / specimens, _count_from(flaws, thresholds) / len(flaws)


def _weight_from(sample: Sample, levels: Array, draws: Draws, *, strictly: bool = False) -> Array:
    """Row 0 is the sample's whole weight, row k + 1 that at (or `strictly` above) level k."""
    rungs = np.searchsorted(levels, sample.values, "left" if strictly else "right")
    return draws.ladder(rungs, sample.units, len(levels))


def _unseen(sample: Sample, draws: Draws, which: int) -> Array:
    return np.asarray(_TWO_SAMPLE_WEIGHT * draws.unseen[which] * sample.per_unit)


def auc(flaws: Sample, clean: Sample, draws: Draws) -> Array:
    """The chance that a flaw outscores a flaw-free specimen; ties count half."""
    levels, level = np.unique(flaws.values, return_inverse=True)
    below, not_above = (np.searchsorted(levels, clean.values, side) for side in ("left", "right"))
    # Each flaw-free specimen is put on two rungs at half weight, which differ only in a tie.
    clean_from = draws.ladder(np.append(below, not_above), np.tile(clean.units, 2), len(levels))
    weights = draws.weights[flaws.units]
    found, sound = weights.sum(axis=0, dtype=float), clean_from[0] / 2
    seen = found * sound
    wins = seen - (weights * clean_from[level + 1]).sum(axis=0, dtype=float) / 2
    pairs = (found + _unseen(flaws, draws, 0)) * (sound + _unseen(clean, draws, 1))
    return np.asarray(((wins + draws.upward * (pairs - seen)) / pairs).clip(0, 1))


def pfa_at_pod(flaws: Sample, clean: Sample, pod: float, draws: Draws) -> Array:
    """PFA at the highest threshold that finds at least the share `pod` of the flaws."""
    levels = np.unique(flaws.values)
    flaws_from, unseen_flaw = _weight_from(flaws, levels, draws)[1:], _unseen(flaws, draws, 0)
    found = (flaws_from + ~draws.upward * unseen_flaw) / (flaws_from[0] + unseen_flaw)
    row = (found >= pod - 1e-9).sum(axis=0)
    clean_from, unseen = _weight_from(clean, levels, draws), _unseen(clean, draws, 1)
    alarms = np.take_along_axis(clean_from, row[None], axis=0)[0]
    return np.asarray(((alarms + draws.upward * unseen) / (clean_from[0] + unseen)).clip(0, 1))


def threshold_for(false: FalseCalls, per_specimen: float) -> float:
    """The score that calls must exceed for there to be at most `per_specimen` false ones."""
    allowed = int(per_specimen * len(false.specimens) + 1e-9)
    scores = np.sort(false.calls.values)[::-1]
    return float(scores[allowed]) if allowed < len(scores) else -np.inf


def pod_at_false_calls(
    flaws: Sample, false: FalseCalls, per_specimen: float, draws: Draws
) -> Array:
    """POD above `threshold_for`. Each draw sets its own threshold, so its error is counted."""
    levels = np.unique(np.append(false.calls.values, -np.inf))
    unseen = _unseen(false.specimens, draws, 1)
    specimens = draws.total(np.ones(len(false.specimens)), false.specimens.units) + unseen
    above = _weight_from(false.calls, levels, draws, strictly=True)[1:]
    above += ~draws.upward * unseen * max(1, 2 * per_specimen)
    row = (above > per_specimen * specimens + 1e-9).sum(axis=0)
    flaws_above = _weight_from(flaws, np.append(levels, np.inf), draws, strictly=True)
    found, unseen_flaw = (
        np.take_along_axis(flaws_above, row[None] + 1, axis=0)[0],
        _unseen(flaws, draws, 0),
    )
    return np.asarray(
        ((found + draws.upward * unseen_flaw) / (flaws_above[0] + unseen_flaw)).clip(0, 1)
    )


def false_call_rate(false: FalseCalls, threshold: float, draws: Draws) -> Array:
    """False calls above `threshold`, per flaw-free specimen."""
    units, per_unit = np.unique(false.specimens.units, return_counts=True)
    calls = np.bincount(false.calls.units, false.calls.values > threshold, len(draws.weights))
    shares = (calls[units] / per_unit)[np.searchsorted(units, false.specimens.units)]
    return mean(false.specimens.where(shares), draws, limits=(0, max(1, shares.max())))


def exceedance(sample: Sample, threshold: float, draws: Draws) -> Array:
    return rate(sample.where(sample.values > threshold), draws)
