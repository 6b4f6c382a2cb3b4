"""Fisher's test for discrete p-values, with its null distribution by sampling.

These are the three schemes of the resel paper's section 3d.ii. Arguments are as `fisher_null`'s.
"""

from typing import Literal, TypeAlias, get_args

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.stats.discrete_laws import Laws

Sampler: TypeAlias = Literal["monte_carlo", "sobol", "importance"]
_TIE = 1e-9


def sampled_null(
    laws: Laws,
    surprise: Array,
    starts: Array,
    rng: np.random.Generator,
    *,
    sampler: Sampler = "importance",
    draws: int = 2**14,
) -> Array:
    """ln p of each case. A sum that no draw reaches gets the weight of the highest draw.

    All groups share one set of draws. Importance sampling stretches them so that their mean sum
    is the group's highest.
    """
    if sampler not in get_args(Sampler):
        raise InputError(f"the sampler must be one of {', '.join(get_args(Sampler))}")
    groups, totals = len(starts) - 1, surprise.sum(axis=0)
    exponential, log_p = _exponential(rng, sampler, len(surprise), draws), np.zeros(len(totals))
    tested = ((np.diff(laws.starts) > 1) | laws.continuous).reshape(-1, groups)
    for group in np.flatnonzero(tested.any(axis=0)):
        tests = (group + groups * np.flatnonzero(tested[:, group])).tolist()
        cases = slice(starts[group], starts[group + 1])
        stretch = max(1, totals[cases].max() / len(tests)) if sampler == "importance" else 1
        points = stretch * exponential[: len(tests)]
        sums = np.sum(
            [laws.quantised(law, row) for law, row in zip(tests, points, strict=True)],
            axis=0,
        )
        log_weights = len(tests) * np.log(stretch) - (1 - 1 / stretch) * points.sum(axis=0)
        order = np.argsort(sums)
        above = np.cumsum(np.exp(np.maximum(log_weights[order[::-1]], -700)))[::-1] / draws
        rank = np.searchsorted(sums[order], totals[cases] - _TIE).clip(max=draws - 1)
        log_p[cases] = np.log(above[rank].clip(max=1))
    return log_p


def _exponential(rng: np.random.Generator, sampler: Sampler, tests: int, draws: int) -> Array:
    if sampler != "sobol":
        return rng.standard_exponential((tests, draws))
    from scipy.stats import qmc

    return np.ascontiguousarray(-np.log1p(-qmc.Sobol(tests, rng=rng).random(draws).T))
