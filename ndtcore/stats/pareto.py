"""Generalised Pareto tails, fitted by maximum likelihood to many samples at once."""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array

_ZOOMS, _POINTS = 6, 7
_LEAST_BASE = 1e-12  # keeps ln p finite beyond the end of a bounded tail


@dataclass(frozen=True)
class Pareto:
    """One shape (xi) and scale (sigma) for each sample."""

    shape: Array
    scale: Array

    def surprise(self, sample: Array, excess: Array) -> Array:
        """-ln of the chance of this excess or more."""
        shape, ratio = self.shape[sample], np.maximum(excess, 0) / self.scale[sample]
        return np.asarray(np.log1p(np.maximum(shape * ratio, _LEAST_BASE - 1)) / shape)


def fit_pareto(
    sample: Array, excess: Array, weight: Array, censored: Array, *, least_shape: float
) -> Pareto:
    """Positive excesses, each with its weight and the number of its `sample`.

    `censored` is each sample's further weight beyond its largest excess. For a given ratio of
    shape to scale the best shape has a closed form, so only that ratio is searched for.
    """
    largest = np.full(len(censored), 1e-30)
    np.maximum.at(largest, sample, excess)
    share = excess / largest[sample]
    exact = np.maximum(np.bincount(sample, weight, len(censored)), 1e-30)

    def profile(place: Array) -> tuple[Array, Array, Array]:
        ratio = np.expm1(np.where(np.abs(place) < 1e-6, 1e-6, place))
        logs = np.bincount(sample, weight * np.log1p(ratio[sample] * share), len(exact))
        total = logs + censored * np.log1p(ratio)
        shape = np.maximum(np.where(total == 0, ratio, total / exact), least_shape)
        return -exact * np.log(shape / ratio) - logs - total / shape, shape, shape / ratio

    lowest = -8.0 if least_shape < 0 else 0.0
    best, reach = np.full(len(exact), (lowest + 12) / 2), (12 - lowest) / 2
    for _ in range(_ZOOMS):
        places = np.maximum(best + np.linspace(-reach, reach, _POINTS)[:, None], lowest)
        chosen = np.argmax([profile(place)[0] for place in places], axis=0)
        best, reach = places[chosen, np.arange(len(exact))], 2 * reach / (_POINTS - 1)
    _, shape, scale = profile(best)
    return Pareto(shape, scale * largest)
