"""From resel amplitudes to one p-value for each resel (Fig. 11)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.resels import dependence, local_model
from ndtcore.resels.field import Field
from ndtcore.resels.pooled_model import pooled
from ndtcore.resels.tally import tally
from ndtcore.stats.discrete_laws import Laws, joined
from ndtcore.stats.fisher_null import fisher_null
from ndtcore.stats.fisher_sampling import Sampler, sampled_null

Model: TypeAlias = Literal["pooled", "leave_one_out", "pareto", "discrete"]
Null: TypeAlias = Literal["exact"] | Sampler


@dataclass(frozen=True)
class Evidence:
    """-ln p of each resel in each channel, 0 if unseen; and the laws, by channel and then ring."""

    surprise: Array
    laws: Laws


@dataclass(frozen=True)
class Fused:
    """ln of each resel's consensus p-value, and the correlation that was measured, if any."""

    log_p: Array
    evidence: Evidence
    correlation: Array | None


def evidence(field: Field, model: Model, **tail: float) -> Evidence:
    """`tail` holds the options of `local_model.semi_parametric`, for the model `pareto`."""
    if model not in get_args(Model):
        raise InputError(f"the model must be one of {', '.join(get_args(Model))}, not {model!r}")
    surprise, laws = np.zeros(field.amplitude.shape), []
    for channel, own in enumerate(surprise):
        rows = tally(field, channel)
        if model == "pooled":
            by_row, law = pooled(rows, field.cells)
        elif model == "leave_one_out":
            by_row, law = local_model.leave_one_out(rows)
        else:
            fitted = (
                local_model.discrete(rows)
                if model == "discrete"
                else local_model.semi_parametric(rows, **tail)
            )
            by_row, law = fitted.surprise, fitted.laws
        own[rows.resels] = by_row[rows.row]
        laws.append(law)
    return Evidence(surprise, joined(laws))


def fuse(
    field: Field,
    *,
    model: Model = "pooled",
    null: Null = "exact",
    dependent: bool = True,
    seed: int | np.random.Generator = 0,
    tail: Mapping[str, float] | None = None,
) -> Fused:
    """Fisher's test (eq. 3.2), compensated for discrete inputs. The seed is for a sampled null."""
    found = evidence(field, model, **(tail or {}))
    inputs = found.laws, found.surprise, field.starts
    if null == "exact":
        log_p = fisher_null(*inputs)
    else:
        log_p = sampled_null(*inputs, np.random.default_rng(seed), sampler=null)
    if not dependent:
        return Fused(log_p, found, None)
    correlation = dependence.channel_correlation(field, found.surprise)
    return Fused(dependence.corrected(log_p, field, correlation), found, correlation)


def log_and(surprise: Array) -> Array:
    """ln of eq. 4.1, over the first axis; an infinite surprise stands for no test."""
    with np.errstate(divide="ignore"):
        exact = np.log(-np.expm1(np.log1p(-np.exp(-surprise)).sum(axis=0)))
    far: Array = np.logaddexp.reduce(-surprise, axis=0)
    return np.asarray(np.where(surprise.min(axis=0) > 30, far, exact))


def log_or(surprise: Array) -> Array:
    """ln of eq. 4.2. Like AND, it is not a p-value."""
    return np.asarray(-surprise.sum(axis=0))
