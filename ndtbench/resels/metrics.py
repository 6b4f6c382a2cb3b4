"""Metrics over resels, of which a disc has too many for each to be a specimen."""

from dataclasses import dataclass

import numpy as np
from scipy import spatial

from ndtbench.metrics import Metric, Value
from ndtbench.trials import Trial
from ndtcore.arrays import Array
from ndtcore.stats.resampling import Draws, Interval, resample

_GUARD = 0.011  # a call nearer than this to a flaw may be its echo, and is not false


@dataclass(frozen=True)
class Matched:
    """Each flaw's score, or -inf, and its rank in its specimen's list; and the false scores."""

    flaws: Array
    ranks: Array
    false: Array


def matched(trial: Trial) -> Matched:
    """By a tree, since a disc has hundreds of flaws and thousands of calls."""
    truth, false = trial.truth, []
    best, ranks = np.full(len(truth.flaws), -np.inf), np.full(len(truth.flaws), np.inf)
    for specimen, calls in trial.scores.dropna(subset="score").groupby("specimen"):
        own = np.flatnonzero(truth.flaws["specimen"] == specimen)
        tree = spatial.KDTree(np.reshape(truth.flaws["position"].iloc[own].tolist(), (-1, 3)))
        places, score = calls.filter(like="position_").to_numpy(), calls["score"].to_numpy()
        distance, flaw = tree.query(places, distance_upper_bound=max(_GUARD, truth.tolerance))
        hit = distance <= truth.tolerance
        np.maximum.at(best, own[flaw[hit]], score[hit])
        ranks[own] = len(score) - np.searchsorted(np.sort(score), best[own])
        false.append(score[np.isinf(distance)])
    return Matched(best, np.where(best > -np.inf, ranks, np.inf), np.sort(np.concatenate(false)))


def resel_count(trial: Trial) -> int:
    return int(sum(np.asarray(specimen.profile).sum() for specimen in trial.truth.specimens))


def _pfa_at_pod90(trial: Trial, _: Draws) -> Value:
    """Flaws and resels are the independent units, so the study's draws of whole discs are not
    used. All methods get the same weights for the flaws. The weight of n resels is Gamma(n).
    """
    found, resels, rng = matched(trial), resel_count(trial), np.random.default_rng(0)
    draws, order = resample(rng, len(found.flaws)), np.argsort(-found.flaws)
    weights = np.cumsum(draws.weights[order], axis=0)
    threshold = found.flaws[order][(weights < (0.9 - 1e-6) * weights[-1]).sum(axis=0)]
    alarms = len(found.false) - np.searchsorted(found.false, threshold)
    weighted = np.append(alarms[0], rng.gamma(alarms + draws.upward)[1:])
    return np.where(threshold > -np.inf, weighted / resels, 1.0), resels


def _worst_rank(trial: Trial, _: Draws) -> Value:
    ranks = matched(trial).ranks
    return (Interval(ranks.max()), len(ranks)) if np.isfinite(ranks).all() else None


def _flaws_listed(trial: Trial, _: Draws) -> Value:
    ranks = matched(trial).ranks
    return Interval(np.isfinite(ranks).mean()), len(ranks)


pfa_at_pod90 = Metric("pfa_at_pod90", "PFA at POD 0.9 (fraction of resels)", "lower", _pfa_at_pod90)
worst_rank = Metric("worst_rank", "Regions to review for all flaws (count)", "lower", _worst_rank)
flaws_listed = Metric("flaws_listed", "Flaws on the list (fraction)", "higher", _flaws_listed)
