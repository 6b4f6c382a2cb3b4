"""How often our intervals and bounds cover a truth that is known in closed form."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from ndtbench.columns import Rows
from ndtcore.stats import detection
from ndtcore.stats.pod import fit_pod
from ndtcore.stats.pod_bounds import size_bound
from ndtcore.stats.pod_data import Readings, hit_miss, signal_response
from ndtcore.stats.resampling import Interval, Sample, difference, interval, mean, resample

# Of flaws' scores from clean ones, in standard deviations.
_SEPARATION, _RIVAL_SEPARATION = 2.0, 1.5


def _covering(hits: list[bool]) -> dict[str, float]:
    """With the Monte Carlo error of a true coverage of 95%."""
    return {"coverage": float(np.mean(hits)), "standard_error": np.sqrt(0.95 * 0.05 / len(hits))}


def interval_coverage(rng: np.random.Generator, *, flaws: list[int], experiments: int) -> Rows:
    """Normal scores, with as many flaw-free test and threshold specimens as flaws."""
    for count in flaws:
        outcomes = [_experiment(rng, count) for _ in range(experiments)]
        for name in outcomes[0]:
            hits = [found.low <= true <= found.high for found, true in (o[name] for o in outcomes)]
            yield {"statistic": name, "flaws": count, **_covering(hits)}


def _experiment(rng: np.random.Generator, count: int) -> dict[str, tuple[Interval, float]]:
    draws, units = resample(rng, 3 * count, draws=1000), np.arange(3 * count).reshape(3, count)
    noise = rng.standard_normal((3, count))
    rival_noise = 0.6 * noise + 0.8 * rng.standard_normal((3, count))
    found, truths = [], []
    for scores, separation in ((noise, _SEPARATION), (rival_noise, _RIVAL_SEPARATION)):
        flaws, clean, spare = map(Sample, scores + np.array([[separation], [0], [0]]), units)
        found.append(
            {
                "auc": detection.auc(flaws, clean, draws),
                "pfa_at_pod90": detection.pfa_at_pod(flaws, clean, 0.9, draws),
                "pod_at_pfa10": detection.pod_at_false_calls(
                    flaws, detection.FalseCalls(spare, spare), 0.1, draws
                ),
                "rate": detection.exceedance(flaws, 1.0, draws),
                "mean of skewed errors": mean(clean.where(np.exp(clean.values / 2)), draws),
            }
        )
        ninety = special.ndtri(0.9)
        shares = special.ndtr(
            [separation / np.sqrt(2), ninety - separation, separation - ninety, separation - 1]
        )
        truths.append([*shares, np.exp(1 / 8)])
    outcome = {}
    for name, true, rival in zip(found[0], *truths, strict=True):
        outcome[name] = interval(found[0][name], exact=name == "rate"), true
        outcome[f"{name}, paired difference"] = (
            difference(found[0][name], found[1][name]),
            true - rival,
        )
    return outcome


_SLOPE = 2.5  # of the POD index against ln(size), so that a90 lies well inside the sizes tested


def _responses(
    rng: np.random.Generator, count: int, repeats: int = 1, **censoring: Any
) -> Readings:
    flaw = np.repeat(np.arange(count), repeats)
    x = np.linspace(-1.2, 1.2, count)[flaw]
    noise = 0.8 * rng.standard_normal(count)[flaw] + 0.6 * rng.standard_normal(len(flaw))
    return signal_response(np.exp(x), _SLOPE * x + noise, 0.0, flaw=flaw, **censoring)


def _hits(rng: np.random.Generator, count: int, logit: bool) -> Readings:
    x = np.linspace(-1.2, 1.2, count)
    noise = (
        rng.logistic(size=count) * special.ndtri(0.9) / special.logit(0.9)
        if logit
        else rng.standard_normal(count)
    )
    return hit_miss(np.exp(x), _SLOPE * x + noise > 0, link="logit" if logit else "probit")


DESIGNS: dict[str, Callable[[np.random.Generator, int], Readings]] = {
    "response": _responses,
    "response, censored": lambda rng, count: _responses(rng, count, floor=-1.0, ceiling=2.5),
    "response, 3 readings": lambda rng, count: _responses(rng, count, 3),
    "hit/miss, logit": lambda rng, count: _hits(rng, count, True),
    "hit/miss, probit": lambda rng, count: _hits(rng, count, False),
}
TRUE_A90 = float(np.exp(special.ndtri(0.9) / _SLOPE))


def pod_coverage(rng: np.random.Generator, *, flaws: list[int], experiments: int) -> Rows:
    """Coverage is among the experiments that gave a fit; finding no bound counts as covering."""
    for design, draw in DESIGNS.items():
        for count in flaws:
            fits = [fit_pod(draw(rng, count)) for _ in range(experiments)]
            fits = [fit for fit in fits if fit.status == "ok"]
            yield {
                "design": design,
                "flaws": count,
                "fitted": len(fits) / experiments,
                **_covering([not size_bound(fit) < TRUE_A90 for fit in fits]),
                "handbook_coverage": np.mean(
                    [not size_bound(fit, handbook=True) < TRUE_A90 for fit in fits]
                ),
            }
