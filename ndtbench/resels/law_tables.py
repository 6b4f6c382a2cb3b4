"""The numbers behind the paper's Figs. 5 to 10 and 12."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ndtbench.columns import Rows
from ndtbench.resels.sources import as_field
from ndtcore.arrays import Array
from ndtcore.resels import fusion
from ndtcore.resels.field import Field
from ndtcore.resels.local_model import discrete, semi_parametric
from ndtcore.resels.tally import tally
from ndtcore.stats.combination import fisher
from ndtcore.stats.discrete_laws import Laws, joined, laws_from
from ndtcore.stats.fisher_null import fisher_null
from ndtcore.stats.fisher_sampling import sampled_null
from ndtsim.disc import fields

RING_SIZE = 278
REGULAR = np.arange(10, 0, -1) / 10
IRREGULAR = np.array([1, 0.93, 0.72, 0.66, 0.58, 0.37, 0.33, 0.21, 0.08, 0.05])  # our own choice
NOMINAL = np.unique(np.round(np.append(np.linspace(0, 1, 101), np.linspace(0, 0.01, 21)), 6))[1:]


def _under(log_p: Array) -> Array:
    return np.searchsorted(np.sort(log_p), np.log(NOMINAL) + 1e-9, "right") / len(log_p)


def _draw(rng: np.random.Generator, laws: Laws, draws: int) -> Array:
    return np.array([laws.quantised(t, rng.standard_exponential(draws)) for t in range(len(laws))])


def _figure_9_laws() -> Laws:
    return laws_from([-np.log(REGULAR)] * 2 + [-np.log(IRREGULAR)] * 3)


def consensus(rng: np.random.Generator, *, draws: int) -> pd.DataFrame:
    """Fig. 9: the c.d.f. of five p-values combined."""
    laws, starts, five = _figure_9_laws(), np.array([0, draws]), np.array(5)
    surprise = _draw(rng, laws, draws)
    log_p = {
        "continuous": fisher(rng.standard_exponential((5, draws)).sum(axis=0), five),
        "uncompensated": fisher(surprise.sum(axis=0), five),
        "sampled": sampled_null(laws, surprise, starts, rng, sampler="monte_carlo", draws=2**18),
        "exact": fisher_null(laws, surprise, starts),
    }
    return pd.DataFrame({"nominal": NOMINAL} | {name: _under(p) for name, p in log_p.items()})


def sampling_error(rng: np.random.Generator, *, repeats: int) -> Rows:
    """The r.m.s. error of a sampled p-value of about 0.01, for the inputs of Fig. 9."""
    laws, starts = _figure_9_laws(), np.array([0, 1])
    surprise = -np.log([[0.1], [0.2], [0.08], [0.33], [0.21]])
    true = sampled_null(laws, surprise, starts, rng, draws=2**20)
    for sampler in ("monte_carlo", "sobol", "importance"):
        for draws in 4 ** np.arange(4, 8):
            found = [
                sampled_null(laws, surprise, starts, rng, sampler=sampler, draws=int(draws))
                for _ in range(repeats)
            ]
            error = np.sqrt(np.mean(np.expm1(np.array(found) - true) ** 2))
            yield {"sampler": sampler, "draws": draws, "error": error}


def _equal_rings(rng: np.random.Generator, count: int, texture: float, size: int) -> Field:
    starts = size * np.arange(count + 1)
    rings = fields.Rings(np.zeros((count, 2), int), starts, np.zeros((starts[-1], 3)))
    return as_field(fields.draw(rng, rings, fields.Noise((texture, texture)), fields.Flaws(), 1))


def _ring_pairs(rng: np.random.Generator, pairs: int) -> dict[str, Field]:
    """Both rings of a pair have one resel at the same top amplitude. In ring b it is a count
    over the next; in ring a the rest of the noise stops at 60% of it.
    """
    a, b = (_equal_rings(rng, pairs, 0.1, RING_SIZE) for _ in "ab")
    low, high = (np.sort(f.amplitude.reshape(pairs, -1).astype(float)) for f in (a, b))
    high[:, -1] = high[:, -2] + 1
    low = np.rint(0.6 * low * high[:, -1:] / low[:, -2:-1])
    low[:, -1] = high[:, -1]
    return {
        "a": replace(a, amplitude=low.reshape(1, -1)),
        "b": replace(b, amplitude=high.reshape(1, -1)),
    }


def two_rings(rng: np.random.Generator, *, pairs: int) -> pd.DataFrame:
    """Figs. 6 to 8: each amplitude of each ring, with its p-value under both models."""
    tables = []
    for name, field in _ring_pairs(rng, pairs).items():
        rows = tally(field, 0)
        model = semi_parametric(rows)
        columns = {
            "ring": name,
            "pair": rows.ring,
            "amplitude": rows.value,
            "mass": rows.count / RING_SIZE,
            "p_discrete": np.exp(-discrete(rows).surprise),
            "p_semi_parametric": np.exp(-model.surprise),
            "threshold": model.threshold[rows.ring],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


def tail_deviation(rng: np.random.Generator, *, pairs: int, draws: int) -> Rows:
    """Fig. 10: sets of resels from one ring, combined. All models get the same sets."""
    starts = draws * np.arange(pairs + 1)
    for name, field in _ring_pairs(rng, pairs).items():
        rows = tally(field, 0)
        models = {
            "discrete": discrete(rows),
            "semi-parametric": semi_parametric(rows),
            "shape to -1": semi_parametric(rows, least_shape=-1),
        }
        for inputs in (2, 5, 10):
            members = rng.integers(RING_SIZE, size=(inputs, starts[-1]))
            chosen = rows.row[members + RING_SIZE * np.arange(pairs).repeat(draws)]
            for model, fitted in models.items():
                log_p = fisher_null(joined([fitted.laws] * inputs), fitted.surprise[chosen], starts)
                keys = {"ring": name, "inputs": inputs, "model": model}
                for nominal, observed in zip(NOMINAL, _under(log_p), strict=True):
                    yield keys | {"nominal": nominal, "observed": observed}


def detectors(rng: np.random.Generator) -> pd.DataFrame:
    """Fig. 12: inputs from four rings. A noise-like input has its ring's median amplitude."""
    field = _equal_rings(rng, 4, 0.3, 565)
    model, by_ring = semi_parametric(tally(field, 0)), field.amplitude.reshape(4, -1)
    amplitude = np.arange(by_ring.min(), by_ring.max(axis=1).min() + 1.0)
    tables = []
    for signals, noises in ((4, 0), (2, 0), (1, 1), (1, 3)):
        rings = list(range(signals + noises))
        steady = [np.full_like(amplitude, np.median(by_ring[ring])) for ring in rings[signals:]]
        inputs = zip(rings, [amplitude] * signals + steady, strict=True)
        surprise = np.array([model.surprise_in(ring, values) for ring, values in inputs])
        log_p = {
            "dfd": fisher_null(model.laws.take(rings), surprise, np.array([0, len(amplitude)])),
            "and": fusion.log_and(surprise),
            "or": fusion.log_or(surprise),
        }
        keys = {"signals": signals, "noises": noises, "amplitude": amplitude}
        tables.append(pd.DataFrame(keys | {name: np.exp(p) for name, p in log_p.items()}))
    return pd.concat(tables)
