"""Probability of detection against flaw size, after MIL-HDBK-1823A, appendix G."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ndtcore.arrays import Array
from ndtcore.stats.pod_data import Readings
from ndtcore.stats.pod_likelihood import ABOVE, BELOW, EXACT, maximise


@dataclass(frozen=True)
class PodFit:
    """`theta` is the (alpha, beta, tau) of `pod_likelihood`, about x0 = 0.

    Unless `status` is "ok" the data do not support an a90.
    """

    readings: Readings
    theta: Array
    log_likelihood: float
    status: str

    @property
    def logit(self) -> bool:
        return self.readings.link == "logit"

    def index(self, pod: float) -> float:
        return float(special.logit(pod) if self.logit else special.ndtri(pod))

    def x_at(self, pod: float) -> float:
        return float((self.index(pod) - self.theta[0]) / self.theta[1])

    def size_at(self, pod: float) -> float:
        """a50 for 0.5, a90 for 0.9."""
        return float(self.readings.size(self.x_at(pod))) if self.status == "ok" else np.nan

    def pod(self, size: Array) -> Array:
        eta = self.theta[0] + self.theta[1] * (np.log(size) if self.readings.log_size else size)
        return np.asarray(special.expit(eta) if self.logit else special.ndtr(eta))


def fit_pod(readings: Readings) -> PodFit:
    """Maximum likelihood, with repeated readings pooled."""
    x, y, side = readings.x, readings.y, readings.side
    if obstacle := _obstacle(readings):
        return PodFit(readings, np.full(3, np.nan), np.nan, obstacle)
    centre, x_scale, y_scale = x.mean(), x.std(), y.std() or 1.0
    theta = np.array([y.mean() / y_scale, 0.0, 1.0])
    logit = readings.link == "logit"
    best = maximise(theta, (x - centre) / x_scale, y / y_scale, side, logit, False)
    theta /= (1, x_scale, y_scale)
    theta[0] -= theta[1] * centre
    fit = PodFit(readings, theta, best - (side == EXACT).sum() * np.log(y_scale), "ok")
    if theta[1] * x_scale < 1e-9:
        status = "POD does not rise with size"
    elif not x.min() <= fit.x_at(0.9) <= x.max():
        status = f"a90 is {'below' if fit.x_at(0.9) < x.min() else 'above'} the sizes tested"
    else:
        return fit
    return PodFit(readings, theta, fit.log_likelihood, status)


def _obstacle(readings: Readings) -> str:
    """Why the likelihood has no maximum, if it has none."""
    x, side = readings.x, readings.side
    if readings.is_hit_miss:
        hits, misses = x[side == ABOVE], x[side == BELOW]
        if not len(hits) or not len(misses):
            return f"separated: every flaw was {'found' if len(hits) else 'missed'}"
        if misses.max() <= hits.min() or hits.max() <= misses.min():
            return "separated: hits and misses do not overlap in size"
        return ""
    x, y = x[side == EXACT], readings.y[side == EXACT]
    if len(x) < 3 or np.ptp(x) == 0:
        return "too few uncensored responses"
    scatter = np.std(y - np.polyval(np.polyfit(x, y, 1), x))
    return "separated: the responses have no scatter" if scatter <= 1e-7 * np.abs(y).max() else ""
