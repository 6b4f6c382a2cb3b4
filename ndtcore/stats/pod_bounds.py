"""Confidence bounds on the size at which POD reaches a given value, such as a90/95."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import optimize, special

from ndtcore.arrays import Array
from ndtcore.stats.pod import PodFit
from ndtcore.stats.pod_data import Readings, censor
from ndtcore.stats.pod_likelihood import EXACT, maximise, observed_information, signed_roots
from ndtcore.threads import threaded

_DRAWS = 2000
_ASYMPTOTIC_FLAWS = 1000  # from here on the likelihood ratio needs no calibration
_FARTHEST = 20  # spans of the sizes tested; a bound further out is no bound

Bound = Callable[[float], float]


def size_bound(
    fit: PodFit, pod: float = 0.9, *, confidence: float = 0.95, handbook: bool = False
) -> float:
    """The one-sided upper bound, or the lower for a confidence under 0.5. NaN if there is none."""
    return float(size_bounds(fit, [pod], pod, confidence=confidence, handbook=handbook)[0])


def size_bounds(
    fit: PodFit,
    pods: Sequence[float],
    calibrated_at: float = 0.9,
    *,
    confidence: float = 0.95,
    handbook: bool = False,
) -> Array:
    """The bound at each of `pods`. Simulation, where it is needed, is done at `calibrated_at`."""
    readings = fit.readings
    if fit.status != "ok":
        return np.full(len(pods), np.nan)
    if handbook and readings.is_hit_miss:  # a cut-off of 3.84, which is two-sided
        bound = _profile(
            fit,
            float(
                np.sign(confidence - 0.5) * special.ndtri(0.5 + max(confidence, 1 - confidence) / 2)
            ),
        )
    elif handbook:
        bound = _delta_method(fit, confidence)
    elif np.isinf([readings.floor, readings.ceiling]).all() and readings.flaws == len(readings.x):
        bound = _noncentral_t(fit, confidence)
    else:
        bound = _profile(fit, _calibrated_root(fit, calibrated_at, confidence))
    return readings.size(np.array([bound(pod) for pod in pods]))


def _delta_method(fit: PodFit, confidence: float) -> Bound:
    """The handbook's bound for signal response. It counts repeated readings as one."""
    data = fit.readings
    information = observed_information(fit.theta, data.x, data.y, data.side, False)
    covariance = np.linalg.inv(information) * len(data.x) / data.flaws

    def bound(pod: float) -> float:
        gradient = np.array([1, fit.x_at(pod), 0]) / fit.theta[1]
        error = np.sqrt(gradient @ covariance @ gradient)
        return float(fit.x_at(pod) + special.ndtri(confidence) * error)

    return bound


def _noncentral_t(fit: PodFit, confidence: float) -> Bound:
    """Exact: where the regression's one-sided tolerance limit meets the threshold."""
    x, (alpha, beta, _) = fit.readings.x, fit.theta
    count, centre, variance = len(x), x.mean(), x.var()

    def bound(pod: float) -> float:
        def shortfall(x0: float) -> float:
            error = np.sqrt((1 + (x0 - centre) ** 2 / variance) / count)
            t = (alpha + beta * x0) * np.sqrt((count - 2) / count) / error
            return float(t - special.nctdtrit(count - 2, fit.index(pod) / error, confidence))

        return _root(shortfall, fit, pod)

    return bound


def _null_fit(fit: PodFit, pod: float, x0: float) -> tuple[Array, float]:
    """The best fit with POD(x0) = pod, and the signed root of the likelihood ratio against it."""
    data, free_index = fit.readings, fit.theta[0] + fit.theta[1] * x0
    theta = np.array([fit.index(pod), 0.0, fit.theta[2]])
    held = maximise(theta, data.x - x0, data.y, data.side, fit.logit, True)
    root = np.sqrt(2 * max(fit.log_likelihood - held, 0))
    return theta, float(np.copysign(root, free_index - theta[0]))


def _profile(fit: PodFit, critical: float) -> Bound:
    return lambda pod: _root(lambda x0: _null_fit(fit, pod, x0)[1] - critical, fit, pod)


def _root(rising: Callable[[float], float], fit: PodFit, pod: float) -> float:
    """The zero of a rising function that is nearest to the estimate."""
    start, span = fit.x_at(pod), float(np.ptp(fit.readings.x))
    direction, near = (1 if rising(start) < 0 else -1), start
    for far in start + direction * span * np.geomspace(0.02, _FARTHEST, 12):
        if direction * rising(far) >= 0:
            return float(optimize.brentq(rising, near, far, xtol=1e-8 * span))
        near = far
    return np.nan


def _calibrated_root(fit: PodFit, pod: float, confidence: float) -> float:
    """The critical signed root, from experiments simulated with the bound as their truth."""
    data, critical = fit.readings, float(special.ndtri(confidence))
    if data.flaws == len(data.x) >= _ASYMPTOTIC_FLAWS:
        return critical
    noise = _latent_noise(fit)
    for _ in range(2):  # the bound and its critical value depend on each other, but weakly
        x0 = _profile(fit, critical)(pod)
        if np.isnan(x0):
            break
        roots = _simulated_roots(fit, _null_fit(fit, pod, x0)[0], data.x - x0, noise)
        critical = float(np.quantile(roots, confidence))
    return critical


def _simulated_roots(fit: PodFit, null: Array, x: Array, noise: Array) -> Array:
    def roots(rows: Array) -> Array:
        responses = (null[0] + null[1] * x + rows) / null[2]
        y, side = censor(responses, fit.readings.floor, fit.readings.ceiling)
        return signed_roots(null, x, y, side, fit.logit)

    return np.concatenate(list(threaded(roots, np.array_split(noise, 8))))


def _latent_noise(fit: PodFit) -> Array:
    """Standard errors of the model, (draws, readings), as alike within a flaw as the data's."""
    data, rng = fit.readings, np.random.default_rng(0)  # fixed, so that one table has one answer
    draws = int(np.clip(2e7 / len(data.x), 200, _DRAWS))
    shared = _repeat_correlation(fit)
    noise = np.sqrt(1 - shared) * rng.standard_normal((draws, len(data.x)))
    noise += np.sqrt(shared) * rng.standard_normal((draws, data.flaws))[:, data.flaw]
    return np.asarray(special.log_ndtr(noise) - special.log_ndtr(-noise) if fit.logit else noise)


def _repeat_correlation(fit: PodFit) -> float:
    """The correlation of two readings of one flaw, by the likelihood of pairs of hits and misses,
    or from the scatter of uncensored responses."""
    data = fit.readings
    first, second = _repeat_pairs(data)
    if data.is_hit_miss and len(first):
        # For a threshold z on a normal pair, the chance of disagreeing is 4 T(z, a), with Owen's T.
        z = special.ndtri(fit.pod(data.size(data.x[first])).clip(1e-12, 1 - 1e-12))
        grid = np.linspace(0, 1, 101)
        expected = 4 * special.owens_t(z, np.sqrt((1 - grid) / (1 + grid))[:, None]).sum(axis=1)
        return float(
            grid[np.abs(expected - (data.side[first] != data.side[second]).sum()).argmin()]
        )
    exact = (data.side[first] == EXACT) & (data.side[second] == EXACT)
    if not exact.any():
        return 1.0
    within = np.mean((data.y[first] - data.y[second])[exact] ** 2) / 2
    return float(np.clip(1 - within * fit.theta[2] ** 2, 0, 1))


def _repeat_pairs(data: Readings) -> tuple[Array, Array]:
    """Each reading with the next of the same flaw, in a shuffled order that favours no pair."""
    shuffled = np.random.default_rng(0).permutation(len(data.x))
    order = shuffled[np.argsort(data.flaw[shuffled], kind="stable")]
    same = data.flaw[order[1:]] == data.flaw[order[:-1]]
    return order[:-1][same], order[1:][same]
