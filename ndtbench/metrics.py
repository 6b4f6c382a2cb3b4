"""The metrics that a study can name. docs/statistics.md defines them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from ndtbench.plugins import load
from ndtbench.trials import Trial
from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.stats import detection
from ndtcore.stats.pod import PodFit, fit_pod
from ndtcore.stats.pod_bounds import size_bound
from ndtcore.stats.pod_data import hit_miss
from ndtcore.stats.resampling import Draws, Interval, Sample, mean, rate

Value: TypeAlias = tuple[Array | Interval, int] | None
"""A value for each column of draws, or a finished interval; and n. None if it does not apply."""

POD_CURVE_PFA = 0.05


@dataclass(frozen=True)
class Metric:
    """`label` carries the unit. `better` orders a leaderboard; a check has none."""

    name: str
    label: str
    better: Literal["higher", "lower"] | None
    compute: Callable[[Trial, Draws], Value]


def mean_over(sample: Sample, draws: Draws) -> Value:
    """One unit alone says nothing of the spread, so it gets no interval."""
    if not len(sample):
        return None
    alone = np.ptp(sample.units) == 0
    return Interval(sample.values.mean()) if alone else mean(sample, draws), len(sample)


def profile_errors(trial: Trial, error: Callable[[Array, Array], float]) -> Sample:
    """`error(estimate, truth)` for each test specimen; NaN leaves a specimen out."""
    numbers = np.array([number for number, _, _ in trial.profiles])
    values = np.array([error(estimate, truth) for _, estimate, truth in trial.profiles])
    return Sample(values[~np.isnan(values)], trial.truth.unit[numbers[~np.isnan(values)]])


def _auc(trial: Trial, draws: Draws) -> Value:
    return detection.auc(trial.flaws, trial.clean(), draws), len(trial.flaws) + len(trial.clean())


def _pfa_at_pod(pod: float, trial: Trial, draws: Draws) -> Value:
    return detection.pfa_at_pod(trial.flaws, trial.clean(), pod, draws), len(trial.clean())


def _alarms(trial: Trial, role: str) -> detection.FalseCalls:
    """A specimen raises one alarm at most: its highest score."""
    return detection.FalseCalls(trial.clean(role=role), trial.clean(role=role))


_Counter: TypeAlias = Callable[[Trial, str], detection.FalseCalls]


def _pod_at(count: _Counter, level: float, trial: Trial, draws: Draws) -> Value:
    false = count(trial, "threshold")
    return detection.pod_at_false_calls(trial.flaws, false, level, draws), len(trial.flaws)


def _achieved(count: _Counter, level: float, trial: Trial, draws: Draws) -> Value:
    threshold = detection.threshold_for(count(trial, "threshold"), level)
    return detection.false_call_rate(count(trial, "test"), threshold, draws), len(trial.clean())


def _pfa_at_p(level: float, trial: Trial, draws: Draws) -> Value:
    if trial.p_values is None:
        return None
    alarms = trial.clean(trial.p_values <= level)
    return rate(alarms, draws), len(alarms)


def pod_curve(trial: Trial) -> PodFit:
    """Hit/miss logit on ln(size in mm), at the threshold for a PFA of POD_CURVE_PFA."""
    threshold = detection.threshold_for(_alarms(trial, "threshold"), POD_CURVE_PFA)
    sizes = trial.truth.flaws["size"].to_numpy(float) * 1e3
    return fit_pod(hit_miss(sizes, trial.flaws.values > threshold))


def _size_at(pod: float, trial: Trial, _: Draws) -> Value:
    fit = pod_curve(trial)
    low, high = (size_bound(fit, pod, confidence=level) for level in (0.025, 0.975))
    return Interval(fit.size_at(pod), low, high), len(trial.flaws)


def _a90_95(trial: Trial, _: Draws) -> Value:
    return Interval(size_bound(pod_curve(trial))), len(trial.flaws)


def _location_error(trial: Trial, draws: Draws) -> Value:
    calls = trial.calls[np.isfinite(trial.calls["distance"])]
    first = calls.loc[calls.groupby("specimen")["score"].idxmax()]
    errors = Sample(first["distance"].to_numpy() * 1e3, trial.truth.unit[first["specimen"]])
    return mean_over(errors, draws)


def rmse_of(estimate: Array, truth: Array) -> float:
    return float(np.sqrt(np.mean((estimate - truth) ** 2)))


def mean_error(
    error: Callable[[Array, Array], float], scale: float, trial: Trial, draws: Draws
) -> Value:
    """Of the profiles, in metres times `scale`."""
    errors = profile_errors(trial, error)
    return mean_over(errors.where(scale * errors.values), draws)


_FIXED = [
    Metric("auc", "AUC (probability)", "higher", _auc),
    Metric("a50_mm", "a50 (mm)", "lower", partial(_size_at, 0.5)),
    Metric("a90_mm", "a90 (mm)", "lower", partial(_size_at, 0.9)),
    Metric("a90_95_mm", "a90/95 (mm)", "lower", _a90_95),
    Metric("location_error_mm", "First indication to flaw (mm)", "lower", _location_error),
    Metric("rmse", "RMSE (units of the profile)", "lower", partial(mean_error, rmse_of, 1.0)),
    Metric("rmse_mm", "RMSE (mm)", "lower", partial(mean_error, rmse_of, 1e3)),
    Metric("rmse_cm", "RMSE (cm)", "lower", partial(mean_error, rmse_of, 1e2)),
]
_FAMILIES = "pfa_at_pod90, pod_at_pfa5, pod_at_1_false_call, pfa_at_p5"


def metrics_named(name: str) -> list[Metric]:
    """A POD at a false-call rate comes with the rate that its threshold achieved."""
    if ":" in name:
        if not isinstance(metric := load(name), Metric):
            raise InputError(f"{name} is not a Metric")
        return [metric]
    if fixed := [metric for metric in _FIXED if metric.name == name]:
        return fixed
    pattern = (
        r"(pfa_at_pod|pod_at_pfa|pfa_at_p)(\d\d?(?:\.\d+)?)|pod_at_(\d+(?:\.\d+)?)_false_calls?"
    )
    if not (match := re.fullmatch(pattern, name)):
        known = ", ".join(metric.name for metric in _FIXED)
        raise InputError(
            f"no metric is named {name}; there are {known}, and those like {_FAMILIES}"
        )
    if calls := match[3]:
        label, level = f"{calls} false call{'' if calls == '1' else 's'}", float(calls)
        achieved = (
            name.replace("pod", "false_calls"),
            f"False calls, set for {calls} (per specimen)",
        )
        return [
            Metric(
                name,
                f"POD at {label} (fraction)",
                "higher",
                partial(_pod_at, Trial.false_calls, level),
            ),
            Metric(*achieved, None, partial(_achieved, Trial.false_calls, level)),
        ]
    level = float(match[2]) / 100
    if match[1] == "pfa_at_pod":
        return [
            Metric(name, f"PFA at POD {level:g} (fraction)", "lower", partial(_pfa_at_pod, level))
        ]
    if match[1] == "pfa_at_p":
        return [
            Metric(name, f"PFA at p-value {level:g} (fraction)", None, partial(_pfa_at_p, level))
        ]
    achieved = name.replace("pod", "pfa"), f"PFA, set for {level:g} (fraction)"
    return [
        Metric(
            name, f"POD at PFA {level:g} (fraction)", "higher", partial(_pod_at, _alarms, level)
        ),
        Metric(*achieved, None, partial(_achieved, _alarms, level)),
    ]
