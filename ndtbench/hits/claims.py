"""The trends of the paper's sections 3.4 and 4, tested on simulated rings.

Scores are AUC-PR-0.5 with recall by rows, which alone can reach the paper's optimum. The paper
puts no numbers to its words, so ours are below.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ndtbench.claims import Claim, all_hold, describe, is_positive, mean_of, number, unpaired
from ndtbench.hits.exact_claims import kernel_claims, rule_claims, sensor_claims
from ndtbench.results import StudyResults
from ndtcore.arrays import Array
from ndtcore.stats.resampling import Interval

_PERFECT, _RELIABLE, _FAILED = 0.45, 0.4, 0.1
_AS_GOOD = 0.02  # a smaller loss is a tie
_FEWEST_RINGS = 4

_ALL = range(1, 16)
_SENSORS = "ET", "MFL", "TT"
_SINGLES = "ET-KDE", "MFL-KDE", "TT-KDE"
_STRICT = "minimum", "geometric", "harmonic", "product"
_MILD = "median", "sumIgnoreMax"


@dataclass(frozen=True)
class GrooveScores:
    table: pd.DataFrame

    def of(self, method: str, grooves: Iterable[int] = _ALL) -> Array:
        """The mean over the grooves, for each ring."""
        rows = self.table[(self.table["method"] == method) & self.table["groove"].isin(grooves)]
        return rows.groupby("ring")["auc_rows"].mean().to_numpy()

    def least_gain(
        self, claim: str, pairs: Iterable[tuple[str, str]], grooves: Iterable[int] = _ALL
    ) -> Claim:
        """The first of each pair should score above the second."""
        gains = {(a, b): _mean(self.of(a, grooves) - self.of(b, grooves)) for a, b in pairs}
        (first, second), least = min(gains.items(), key=lambda item: item[1].estimate)
        measured = f"least gain {describe(least)}, of {first} over {second}"
        return Claim(claim, "higher", measured, all_hold(*map(is_positive, gains.values())))

    def each_reaches(
        self, claim: str, methods: Sequence[str], grooves: Iterable[int], level: float
    ) -> Claim:
        scores = {(m, g): self.of(m, [g]) for m in methods for g in grooves}
        method, groove = worst = min(scores, key=lambda key: scores[key].mean())
        measured = f"least {describe(_mean(scores[worst]))}, of {method} at groove {groove}"
        holds = all_hold(*(is_positive(_mean(each - level)) for each in scores.values()))
        return Claim(claim, f"{level} or more, as we read it", measured, holds)

    def stays_under(self, claim: str, method: str, groove: int, level: float) -> Claim:
        scores = self.of(method, [groove])
        holds = is_positive(_mean(level - scores))
        return Claim(claim, f"under {level}, as we read it", describe(_mean(scores)), holds)

    def as_good(self, method: str, rivals: Sequence[str]) -> int:
        """The number of grooves at which no rival is clearly ahead."""
        means = self.table.pivot_table("auc_rows", "groove", "method")
        return int((means[method] >= means[list(rivals)].max(axis=1) - _AS_GOOD).sum())

    def verdict(self, holds: bool) -> bool | None:
        return holds if self.table["ring"].nunique() >= _FEWEST_RINGS else None


def _mean(by_ring: Array) -> Interval:
    return mean_of(by_ring) if len(by_ring) >= _FEWEST_RINGS else Interval(float(by_ring.mean()))


def _pairs(better: Iterable[str], worse: Sequence[str]) -> list[tuple[str, str]]:
    return [(first, second) for first in better for second in worse]


def rules(results: StudyResults) -> Iterator[Claim]:
    scores = GrooveScores(results.table("grooves"))
    yield from rule_claims()
    yield from sensor_claims(results)
    yield from _ranking(scores)
    yield from _reach(scores)


def _ranking(scores: GrooveScores) -> Iterator[Claim]:
    lead = np.abs(scores.of("geometric") - scores.of("product")).max()
    claim = "The geometric mean beats the product (section 3.4.1)"
    measured = f"they rank alike: the largest difference on a ring is {lead:.1g}"
    yield Claim(claim, "higher", measured, bool(lead > 1e-3))
    yield scores.least_gain(
        "The sum and the maximum are the poorest rules (section 3.4.1)",
        _pairs(_STRICT + _MILD, ("sum", "maximum")),
    )
    yield scores.least_gain(
        "Strict rules beat mild ones on the shallow grooves 12 to 14 (section 3.4.1)",
        _pairs(_STRICT, _MILD),
        (12, 13, 14),
    )
    yield scores.least_gain(
        "Mild rules beat strict ones on grooves 8 and 9, which TT misses (section 3.4.1)",
        _pairs(_MILD, _STRICT),
        (8, 9),
    )
    yield scores.least_gain(
        "A density improves on each sensor's own hits (section 3.4.1)",
        zip(_SINGLES, _SENSORS, strict=True),
    )
    yield scores.least_gain(
        "ET is the best single sensor (section 3.4.1)", _pairs(_SINGLES[:1], _SINGLES[1:])
    )


def _reach(scores: GrooveScores) -> Iterator[Claim]:
    claim = "ET alone is reliable down to groove 8 (section 3.4.1)"
    yield scores.each_reaches(claim, ["ET-KDE"], range(1, 9), _RELIABLE)
    claim = "The product is reliable at groove 13, of 29 µm (section 3.4.1)"
    yield scores.each_reaches(claim, ["product"], [13], _RELIABLE)
    claim = "The product is unreliable at groove 14, of 20 µm (section 3.4.1)"
    yield scores.stays_under(claim, "product", 14, _RELIABLE)
    claim = "The product fails at groove 15, of 11 µm (section 3.4.1)"
    yield scores.stays_under(claim, "product", 15, _FAILED)
    count = scores.as_good("product", _SENSORS + _SINGLES)
    claim = "Fusion is as good as any single sensor, or better (section 4)"
    yield Claim(claim, "13 of 15 grooves", f"{count} of 15", scores.verdict(count >= 13))


def kernel(results: StudyResults) -> Iterator[Claim]:
    scores = GrooveScores(results.table("grooves"))
    yield from kernel_claims()
    yield scores.least_gain(
        "Kernels of relative size 0.25 and 0.5 do harm (section 3.4.2)",
        _pairs(["size 1"], ("size 0.25", "size 0.5")),
    )
    changes = [scores.of(size) - scores.of("size 1") for size in ("size 1.5", "size 2")]
    yield Claim(
        "Kernels of relative size 1.5 and 2 do no harm (section 3.4.2)",
        f"a loss under {_AS_GOOD}, as we read it",
        "gains of " + " and ".join(describe(_mean(change)) for change in changes),
        all_hold(*(is_positive(_mean(change + _AS_GOOD)) for change in changes)),
    )


def weights(results: StudyResults) -> Iterator[Claim]:
    scores = GrooveScores(results.table("grooves"))
    count = scores.as_good("weighted", ["unweighted"])
    claim = "Weights do no harm at any groove (section 3.4.3)"
    yield Claim(claim, "15 of 15 grooves", f"{count} of 15", scores.verdict(count == 15))
    yield scores.least_gain(
        "Without weights, the product still beats single sensors below 43 µm (section 3.4.3)",
        _pairs(["unweighted"], _SINGLES),
        range(10, 16),
    )


def sensors(results: StudyResults) -> Iterator[Claim]:
    scores = GrooveScores(results.table("grooves"))
    for rule, place in {"product": "section 3.4.4", "median": "Fig. 14"}.items():
        pairs = _pairs([rule], [f"{rule} without {name}" for name in _SENSORS])
        yield scores.least_gain(f"Three sensors beat two under the {rule} ({place})", pairs)
    yield scores.each_reaches(
        "Any two sensors find grooves 1 and 4 to 7 perfectly (section 3.4.4)",
        [f"product without {name}" for name in _SENSORS],
        (1, 4, 5, 6, 7),
        _PERFECT,
    )


def registration(results: StudyResults) -> Iterator[Claim]:
    """Conditions have rings of their own, so their intervals must not overlap."""
    errors = {c: float(str(p["registration_mm"])) for c, p in results.study.conditions.items()}
    ends = min(errors, key=errors.__getitem__), max(errors, key=errors.__getitem__)
    fine, coarse = (results.value(end, "product", "pod_at_1_false_call") for end in ends)
    measured = (
        f"POD {describe(fine)} at {number(errors[ends[0]])} mm, "
        f"and {describe(coarse)} at {number(errors[ends[1]])} mm"
    )
    claim = "Better registration improves fusion (section 4)"
    yield Claim(claim, "expected", measured, is_positive(unpaired(fine, coarse)))
