"""A trial: one method's raw scores in one condition, matched with the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ndtbench.specimen_store import Stored
from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.specimen import Specimen
from ndtcore.stats.detection import FalseCalls
from ndtcore.stats.resampling import Sample


@dataclass(frozen=True)
class Truth:
    """A condition's specimens, by number. `unit` numbers the independent units, training aside.

    `flaws` has a row for each flaw of a test specimen: specimen, position, size and label.
    """

    specimens: Sequence[Specimen]
    role: Array
    flawed: Mask
    unit: Array
    flaws: pd.DataFrame
    tolerance: float

    @property
    def units(self) -> int:
        return int(self.unit.max()) + 1

    def sample(self, values: Array, chosen: Mask, what: str) -> Sample:
        """Of `values`, which has one for each specimen, those `chosen`."""
        if not chosen.any():
            raise InputError(f"it needs {what}, and the study has none")
        return Sample(np.asarray(values, float)[chosen], self.unit[chosen])


def truth_of(stored: Stored, tolerance: float) -> Truth:
    specimens = stored.specimens
    role = np.array([specimen.role for specimen in specimens])
    keys = [
        f"{r}/{s.group}" if s.group else n
        for n, (s, r) in enumerate(zip(specimens, stored.replicates, strict=True))
    ]
    unit = np.full(len(specimens), -1)
    unit[role != "train"] = pd.factorize(np.array(keys, object)[role != "train"])[0]
    flaws = pd.DataFrame(
        [
            (number, flaw.position, flaw.size, flaw.label)
            for number, specimen in enumerate(specimens)
            for flaw in specimen.flaws
            if specimen.role == "test"
        ],
        columns=["specimen", "position", "size", "label"],
    )
    flawed = np.array([len(specimen.flaws) > 0 for specimen in specimens])
    return Truth(specimens, role, flawed, unit, flaws, tolerance)


@dataclass(frozen=True)
class Trial:
    """`scores` are the method's rows of the raw scores."""

    truth: Truth
    scores: pd.DataFrame

    @cached_property
    def calls(self) -> pd.DataFrame:
        """Every indication, with `distance` to the nearest flaw of its specimen."""
        nearest = self._pairs.groupby("call")["distance"].min()
        return self._calls.assign(distance=nearest.reindex(self._calls.index, fill_value=np.inf))

    @cached_property
    def _calls(self) -> pd.DataFrame:
        if "score" not in self.scores:
            raise InputError("it needs scores, and the study's output is a profile")
        return self.scores.dropna(subset="score").reset_index(drop=True)

    @cached_property
    def _pairs(self) -> pd.DataFrame:
        """Each indication with each flaw of its specimen. A part's score is at all its flaws."""
        calls, flaws = self._calls, self.truth.flaws
        pairs = pd.merge(
            calls[["specimen", "score"]].reset_index(names="call"),
            flaws[["specimen"]].astype(int).reset_index(names="flaw"),
        )
        called = calls.filter(like="position_").to_numpy()[pairs["call"]]
        if not called.size:
            return pairs.assign(distance=0.0)
        true = np.array(flaws["position"].tolist())[pairs["flaw"]]
        return pairs.assign(distance=np.linalg.norm(called - true, axis=1))

    @cached_property
    def flaws(self) -> Sample:
        """Each flaw's highest score within the tolerance, or -inf."""
        if self.truth.flaws.empty:
            raise InputError("it needs test specimens with flaws, and the study has none")
        hits = self._pairs[self._pairs["distance"] <= self.truth.tolerance]
        best = np.full(len(self.truth.flaws), -np.inf)
        np.maximum.at(best, hits["flaw"], hits["score"].to_numpy())
        return Sample(best, self.truth.unit[self.truth.flaws["specimen"]])

    @cached_property
    def peaks(self) -> Array:
        """Each specimen's highest score, or -inf."""
        best = np.full(len(self.truth.specimens), -np.inf)
        np.maximum.at(best, self._calls["specimen"], self._calls["score"].to_numpy())
        return best

    @cached_property
    def p_values(self) -> Array | None:
        """Each specimen's lowest p-value, if the method claims any."""
        if self._calls["p_value"].isna().all():
            return None
        least = np.ones(len(self.truth.specimens))
        np.fmin.at(least, self._calls["specimen"], self._calls["p_value"].to_numpy())
        return least

    @cached_property
    def profiles(self) -> list[tuple[int, Array, Array]]:
        """Each test specimen's number, estimated profile and true profile."""
        if "profile" not in self.scores:
            raise InputError("it needs a study whose output is a profile")
        rows = zip(self.scores["specimen"], self.scores["profile"], strict=True)
        tested = [
            (number, estimate) for number, estimate in rows if self.truth.role[number] == "test"
        ]
        return [(n, e, np.asarray(self.truth.specimens[n].profile)) for n, e in tested]

    def clean(self, values: Array | None = None, role: str = "test") -> Sample:
        """The peaks, or other `values`, of the flaw-free specimens with this role."""
        chosen = (self.truth.role == role) & ~self.truth.flawed
        values = self.peaks if values is None else values
        return self.truth.sample(values, chosen, f"flaw-free specimens with the role {role}")

    def false_calls(self, role: str = "test") -> FalseCalls:
        specimen = self._calls["specimen"].to_numpy()
        false = (self.truth.role[specimen] == role) & ~self.truth.flawed[specimen]
        calls = Sample(self._calls["score"].to_numpy()[false], self.truth.unit[specimen[false]])
        return FalseCalls(calls, self.clean(role=role))
