"""Whether p-values mean what they say: on flaw-free discs, and against a finer lattice."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ndtbench.columns import Rows
from ndtbench.resels.sources import flaw_free, scanned_field
from ndtcore.resels import dependence
from ndtcore.resels.field import Field
from ndtcore.resels.fusion import evidence, fuse
from ndtcore.stats.fisher_null import fisher_bounds, fisher_null
from ndtcore.stats.fisher_sampling import Sampler, sampled_null
from ndtsim.disc.voxels import Forging

SAMPLERS: tuple[Sampler, ...] = ("monte_carlo", "sobol", "importance")
_NOMINAL = 10.0 ** -np.arange(1, 6)
_REFERENCE_STEP = 1e-4
METHODS = "dfd", "dfd_pooled", "dfd_tuned", "dfd_pooled, independent"


def _tails(noise: str, discs: Iterable[Field], tuned_tail: Mapping[str, float]) -> Rows:
    counts, resels, correlations = np.zeros((len(METHODS), len(_NOMINAL)), int), 0, []
    for field in discs:
        pooled = fuse(field, dependent=False)
        correlation = dependence.channel_correlation(field, pooled.evidence.surprise)
        paper = fuse(field, model="pareto", dependent=False).log_p
        tuned = fuse(field, model="pareto", dependent=False, tail=tuned_tail).log_p
        ours = dependence.corrected(pooled.log_p, field, correlation)
        log_p = [paper, ours, tuned, pooled.log_p]
        counts += (np.array(log_p)[:, None] <= np.log(_NOMINAL)[:, None]).sum(axis=2)
        resels += len(paper)
        overlap = np.triu(field.seen.astype(int) @ field.seen.T, 1)
        correlations.append(np.average(correlation, weights=overlap))
    for method, found in zip(METHODS, counts, strict=True):
        for nominal, count in zip(_NOMINAL, found, strict=True):
            yield {
                "noise": noise,
                "correlation": np.mean(correlations),
                "method": method,
                "nominal": nominal,
                "resels": resels,
                "under": count,
                "ratio": count / (nominal * resels),
            }


def tails(
    rng: np.random.Generator,
    *,
    drawn: Mapping[str, Any],
    scanned: Mapping[str, Any],
    tuned_tail: Mapping[str, float],
) -> Rows:
    """Each source has its number of `discs`, their size, and its `noises` by name."""
    for name, noise in drawn["noises"].items():
        size = drawn["rows"], drawn["columns"]
        discs = (flaw_free(rng, *size, **noise) for _ in range(drawn["discs"]))
        yield from _tails(name, discs, tuned_tail)
    for name, noise in scanned["noises"].items():
        forging = Forging(scanned["scale"], **noise)
        discs = (scanned_field(rng, forging)[0] for _ in range(scanned["discs"]))
        yield from _tails(name, discs, tuned_tail)


def null_accuracy(rng: np.random.Generator, *, channels: list[int], rings: int) -> Rows:
    """The worst error in each decade of p, for the paper's noise model in random rings.

    The reference is the upper bound at a step of 1e-4, which is within 0.1%.
    """
    for count in channels:
        laws, errors = evidence(flaw_free(rng, 1, 80, count), "pareto").laws, []
        for ring in rng.choice(80, rings, replace=False):
            own, starts = laws.take(ring + 80 * np.arange(count)), np.array([0, 300])
            means = np.linspace(1, 3 + 35 / count, starts[1])
            surprise = np.array([own.quantised(t, rng.exponential(means)) for t in range(count)])
            surprise = surprise[:, surprise.sum(axis=0) < 35 + 3 * count]
            starts[1] = surprise.shape[1]
            true = fisher_bounds(own, surprise.sum(axis=0), starts, step=_REFERENCE_STEP)[1]
            found = [sampled_null(own, surprise, starts, rng, sampler=s) for s in SAMPLERS]
            found.append(fisher_null(own, surprise, starts))
            errors.append([-true / np.log(10), *np.abs(np.expm1(np.array(found) - true))])
        decades, *by_method = np.concatenate(errors, axis=1)
        for method, error in zip((*SAMPLERS, "exact"), by_method, strict=True):
            for decade in np.intersect1d(np.ceil(decades), np.arange(3, 16)):
                worst = error[np.ceil(decades) == decade].max()
                yield {"channels": count, "null": method, "p": 10.0**-decade, "worst_error": worst}
