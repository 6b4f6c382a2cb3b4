"""Turn a study's raw scores into metrics, intervals and paired differences."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

from ndtbench.columns import table_of
from ndtbench.config import Study
from ndtbench.layout import RESULTS
from ndtbench.metrics import Metric, Value
from ndtbench.parquet import Run, write_results
from ndtbench.plugins import running
from ndtbench.results import StudyResults
from ndtbench.seeds import generator
from ndtcore.arrays import Array
from ndtcore.stats.resampling import Interval, difference, interval, resample


def main(run: Run, study: str, settings: dict[str, Any]) -> None:
    results = StudyResults(RESULTS / study, Study.model_validate(settings))
    summary: list[tuple[object, ...]] = []
    differences: list[tuple[object, ...]] = []
    for condition in results.study.conditions:
        for metric, values in _values(results, condition, run):
            for method, (value, n) in values.items():
                keys = study, condition, method, metric.name
                summary.append((*keys, *astuple(_interval(metric, value)), n))
                for versus, paired in (
                    _differences(method, values, results.study) if metric.better else ()
                ):
                    differences.append((*keys, *astuple(paired), n, versus))
    for name, rows in {"summary": summary, "differences": differences}.items():
        write_results(table_of(name, rows), results.folder / f"{name}.parquet", run)


def _interval(metric: Metric, value: Array | Interval) -> Interval:
    """A check of a false-alarm rate gets the exact interval."""
    return value if isinstance(value, Interval) else interval(value, exact=not metric.better)


def _differences(
    method: str, values: dict[str, Any], study: Study
) -> Iterator[tuple[str, Interval]]:
    resampled = {name: v for name, (v, _) in values.items() if not isinstance(v, Interval)}
    for versus in study.versus or study.methods:
        if versus != method and {method, versus} <= resampled.keys():
            yield versus, difference(resampled[method], resampled[versus])


def _values(
    results: StudyResults, condition: str, run: Run
) -> Iterator[tuple[Metric, dict[str, Any]]]:
    """All methods share one set of draws, which is what pairs their differences."""
    trials = results.trials(condition)
    if not trials:
        return
    units = next(iter(trials.values())).truth.units
    draws = resample(generator(run.seed, results.folder.name, condition, "resampling"), units)
    for metric in results.metrics:
        with running(f"condition {condition}, metric {metric.name}"):
            values: dict[str, Value] = {
                name: metric.compute(t, draws) for name, t in trials.items()
            }
        yield metric, {name: value for name, value in values.items() if value is not None}
