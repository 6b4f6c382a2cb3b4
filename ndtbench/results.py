"""A study's results on disk, as panels, claims and users read them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ndtbench.config import Study
from ndtbench.layout import score_files, specimen_folder
from ndtbench.metrics import Metric, metrics_named
from ndtbench.parquet import read_results
from ndtbench.specimen_store import Stored, read_specimens
from ndtbench.trials import Trial, truth_of
from ndtcore.specimen import Specimen
from ndtcore.stats.resampling import Interval


@dataclass(frozen=True)
class StudyResults:
    """`colours` gives each method its number in the palette; `files` are the study's data."""

    folder: Path
    study: Study
    colours: Mapping[str, int] = field(default_factory=dict)
    files: Mapping[str, Path] = field(default_factory=dict)
    _trials: dict[str, dict[str, Trial]] = field(default_factory=dict)

    @cached_property
    def metrics(self) -> list[Metric]:
        return [metric for name in self.study.metrics for metric in metrics_named(name)]

    @cached_property
    def summary(self) -> pd.DataFrame:
        return read_results(self.folder / "summary.parquet")

    @cached_property
    def differences(self) -> pd.DataFrame:
        return read_results(self.folder / "differences.parquet")

    @property
    def first_condition(self) -> str:
        return next(iter(self.study.conditions))

    def conditions_among(self, names: Sequence[str] | None) -> list[str]:
        """All, if none are named. A small scale may lack some of those that are."""
        return [name for name in self.study.conditions if name in (names or [name])]

    def methods_among(self, names: Sequence[str] | None) -> list[str]:
        """All, if none are named. A user's method is always among them."""
        methods = self.study.methods.items()
        return [n for n, method in methods if method.kind == "user" or n in (names or [n])]

    def table(self, name: str) -> pd.DataFrame:
        return read_results(self.folder / "tables" / f"{name}.parquet")

    def specimens(self, condition: str) -> Stored:
        return read_specimens(specimen_folder(self.folder, condition))

    def example(self, condition: str) -> Specimen:
        """The first test specimen that has a flaw."""
        return next(s for s in self.specimens(condition).with_role("test") if s.flaws)

    def trials(self, condition: str) -> dict[str, Trial]:
        """By method, in the study's order. Only the latest condition's are kept in memory."""
        if condition not in self._trials:
            self._trials.clear()
            stored = read_specimens(specimen_folder(self.folder, condition), arrays=False)
            truth = truth_of(stored, self.study.tolerance_mm * 1e-3)
            tables = map(read_results, score_files(self.folder, self.study, condition))
            rows = {name: own for table in tables for name, own in table.groupby("method")}
            methods = self.study.methods_in(condition)
            self._trials[condition] = {name: Trial(truth, rows[name]) for name in methods}
        return self._trials[condition]

    def value(self, condition: str, method: str, metric: str) -> Interval:
        """NaN if the run has no such row, as when a small scale leaves a condition out."""
        return self._values.get((condition, method, metric), Interval(np.nan))

    def difference(self, condition: str, method: str, versus: str, metric: str) -> Interval:
        """`method` minus `versus`; one of the two must be in the study's `versus`."""
        if direct := self._differences.get((condition, method, metric, versus)):
            return direct
        reverse = self._differences.get((condition, versus, metric, method), Interval(np.nan))
        return Interval(-reverse.estimate, -reverse.high, -reverse.low)

    @cached_property
    def _values(self) -> dict[tuple[str, ...], Interval]:
        return _intervals(self.summary, ["condition", "method", "metric"])

    @cached_property
    def _differences(self) -> dict[tuple[str, ...], Interval]:
        return _intervals(self.differences, ["condition", "method", "metric", "versus"])


def _intervals(table: pd.DataFrame, keys: list[str]) -> dict[tuple[str, ...], Interval]:
    rows = zip(table[keys].to_numpy(), table[["estimate", "low", "high"]].to_numpy(), strict=True)
    return {tuple(names): Interval(*values) for names, values in rows}
