"""The claims of the paper's sections 3 and 4, tested."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from ndtbench.claims import Claim, number
from ndtbench.resels.law_tables import RING_SIZE
from ndtbench.resels.metrics import matched
from ndtbench.resels.seeded import THRESHOLD_COUNTS, Scores, disc_in, scores_of
from ndtbench.results import StudyResults
from ndtcore.resels import fusion

_UNIFORM = 0.01  # the widest gap between two c.d.f.s that counts as none


def laws(results: StudyResults) -> Iterator[Claim]:
    yield from _noise_model(results.table("two_rings"))
    yield from _consensus(results.table("consensus").set_index("nominal", drop=False))
    rows = results.table("sampling_error").query("sampler == 'monte_carlo'")
    slope = np.polyfit(np.log(rows["draws"]), np.log(rows["error"]), 1)[0]
    claim = "Monte Carlo error falls as a power of the draws (section 3d.ii)"
    yield Claim(claim, "-0.5", number(slope), abs(slope + 0.5) < 0.1)
    yield from _tail_deviation(results.table("tail_deviation"))
    yield _logical_rules()
    yield from _detectors(results.table("detectors"))


def _noise_model(table: pd.DataFrame) -> Iterator[Claim]:
    tops = table.groupby(["ring", "pair"]).last()
    claim = f"By rank, the top of a ring of {RING_SIZE} has one p-value (section 3c.iv)"
    ranks = tops["p_discrete"]
    yield Claim(claim, "3.6e-3", f"{ranks.mean():.1e}", bool(np.allclose(ranks, 3.6e-3, atol=5e-5)))
    a, b = (tops["p_semi_parametric"][ring] for ring in "ab")
    yield Claim(
        "The tail fit gives a top that stands apart the lower p-value (Fig. 6; on other rings)",
        "5.5e-4 against 9.3e-3",
        f"medians {a.median():.1e} against {b.median():.1e}; "
        f"lower in {(a < b).mean():.0%} of pairs",
        bool((a < b).mean() > 0.9),
    )
    gap = (b / a).median()
    claim = "Those two p-values are an order of magnitude apart (Fig. 6; on other rings)"
    yield Claim(claim, "over 10x", f"median {number(gap)}x", bool(gap > 10))
    share = table.query("amplitude > threshold").groupby(["ring", "pair"])["mass"].sum().median()
    claim = "The tail holds broadly the top 5% of a ring (section 3c.iv)"
    yield Claim(claim, "5%", f"median {share:.1%}", bool(0.05 <= share < 0.1))
    gaps = (table["p_semi_parametric"] - table["p_discrete"]).abs()
    in_tail = table["amplitude"] > table["threshold"]
    body, tails = gaps[~in_tail].max(), gaps[in_tail].groupby([table["ring"], table["pair"]]).max()
    yield Claim(
        "A ring's own p-values are uniform, but for a slight gap in the tail (Fig. 8; in sample)",
        "exact, then slight, in one ring",
        f"widest gap {number(body)} in the body; in the tail, {number(tails.median())} for the "
        f"median ring and {number(tails.max())} for the worst",
        bool(body < 1e-12 and tails.median() < 0.05),
    )


def _consensus(table: pd.DataFrame) -> Iterator[Claim]:
    for column, claim in {
        "continuous": "Fisher's sum of continuous p-values is chi-square with 2k degrees (Fig. 9a)",
        "sampled": "Compensation makes the consensus of discrete p-values uniform (Fig. 9c)",
    }.items():
        gap = (table[column] - table["nominal"]).abs().max()
        yield Claim(claim, "uniform", f"widest gap {number(gap)}", bool(gap < _UNIFORM))
    found = table["uncompensated"][0.2]
    claim = "Uncompensated, a nominal 0.2 is far rarer (Fig. 9b; with other irregular levels)"
    yield Claim(claim, "about 0.06", number(found), bool(abs(found - 0.06) < 0.02))


def _tail_deviation(table: pd.DataFrame) -> Iterator[Claim]:
    curves = table.pivot(index=["ring", "inputs", "nominal"], columns="model", values="observed")
    gaps = (curves["semi-parametric"] - curves["discrete"]).abs()["a"].groupby("inputs").max()
    bounded, free = (curves[m]["b", 5, 0.001] / 0.001 for m in ("semi-parametric", "shape to -1"))
    yield Claim(
        "The tail fit's effect on the consensus is negligible (Fig. 10; with a bounded shape)",
        "negligible",
        f"widest gap {number(gaps[5])} for five inputs. In ring b, observed / nominal at 0.001 is "
        f"{number(bounded)}, or {number(free)} if the shape may fall to -1",
        bool(gaps[5] < _UNIFORM),
    )
    measured = ", ".join(f"{number(gap)} for {inputs}" for inputs, gap in gaps.items())
    claim = "That effect grows with the number of inputs (section 3d.iii)"
    yield Claim(claim, "grows", measured, gaps.is_monotonic_increasing)


def _logical_rules() -> Claim:
    """Against the chances of every pattern of successes, each input failing with its p-value."""
    p = np.array([0.3, 0.02, 0.6, 0.11])
    chances = np.array([np.where(won, 1 - p, p).prod() for won in product([0, 1], repeat=len(p))])
    ours = np.exp([fusion.log_and(-np.log(p)), fusion.log_or(-np.log(p))])
    error = np.abs(ours - [chances[:-1].sum(), chances[0]]).max()
    claim = "AND is 1 - P(all succeed), and OR is 1 - P(any succeeds) (eqs. 4.1, 4.2)"
    return Claim(claim, "exact", f"error {error:.0e}", bool(error < 1e-12))


def _detectors(table: pd.DataFrame) -> Iterator[Claim]:
    four, two, noisy, noisier = (
        np.log(table.query(f"signals == {signals} and noises == {noises}")[["and", "dfd", "or"]].T)
        for signals, noises in ((4, 0), (2, 0), (1, 1), (1, 3))
    )
    all_of, dfd, any_of = np.asarray(four)[:, np.asarray(four)[2] < -0.5]
    low, high = ((dfd - all_of) / (any_of - all_of))[[0, -1]]
    yield Claim(
        "The DFD moves from AND to OR as the amplitude rises (Fig. 12a)",
        "AND-like, then OR-like",
        f"{low:.0%} and then {high:.0%} of the way from AND to OR, in ln p",
        bool(low < 0.5 < high),
    )
    p4, p2, p1, p3 = (np.exp(np.asarray(case)[1, -1]) for case in (four, two, noisy, noisier))
    measured = f"p = {p4:.1e} against {p2:.1e} at the highest amplitude"
    yield Claim("Four inputs beat two (Fig. 12a)", "lower p", measured, bool(p4 < p2))
    stuck = np.exp(np.asarray(noisier)[0, -1])
    yield Claim(
        "Noise inputs weaken the DFD, but do not undermine it as they do AND (Fig. 12b)",
        "gradual",
        f"p = {p1:.1e} with one and {p3:.1e} with three, when AND gives {number(stuck)}",
        bool(p1 < p3 < stuck / 2),
    )


def seeded(results: StudyResults) -> Iterator[Claim]:
    """A shrunken disc lacks the depth whose noise defeats a threshold, and so tests nothing."""
    whole = results.study.parameters.get("scale", 1) == 1
    for claim in (*_inspection(results), *_indications(results)):
        yield claim if whole else replace(claim, holds=None)


def _indications(results: StudyResults) -> Iterator[Claim]:
    first, fourth = (scores_of(results.folder, indication) for indication in (1, 4))
    for indication, scores, published, scans in ((1, first, 4, 6), (4, fourth, 5, 9)):
        better = [one.pfa < scores["ATD"].pfa for one in _channels(scores)]
        claim = (
            f"Single channels beat the amplitude threshold at indication {indication} (section 4b)"
        )
        measured = f"{sum(better)} of {len(better)}, in PFA at POD 0.9"
        yield Claim(claim, f"{published} of {scans}", measured, sum(better) >= published)
    claim = "Fusion beats the amplitude threshold at indication 1 (Fig. 15)"
    yield _gain(claim, first["DFD"], first["ATD"], 1000)
    claim = "Fusing its two weakest channels still beats the threshold on all (Fig. 15)"
    yield _gain(claim, first["DFD, two weakest"], first["ATD"], 1)
    claim = "Fusion beats the best single channel at indication 4 (Fig. 16)"
    yield _gain(claim, fourth["DFD"], min(_channels(fourth), key=lambda one: one.pfa), 100)
    ranks = matched(results.trials("default")["dfd"]).ranks
    claim = "The five most severe regions are the five inclusions (section 4b.iii)"
    yield Claim(claim, "ranks 1 to 5", _ranks(ranks), bool(ranks.max() <= len(ranks)))


def _channels(scores: dict[str, Scores]) -> list[Scores]:
    return [one for name, one in scores.items() if name.startswith("LEN")]


def _gain(claim: str, fused: Scores, rival: Scores, factor: int) -> Claim:
    """With no false alarm the gain is only a lower bound, which cannot refute the claim."""
    gain = rival.pfa / fused.pfa
    measured = (
        f"PFA at POD 0.9 is {'' if fused.alarms else 'under '}{fused.pfa:.1e} against "
        f"{rival.pfa:.1e}: {'' if fused.alarms else 'over '}{number(gain)}x"
    )
    holds = True if gain > factor else (False if fused.alarms else None)
    return Claim(claim, f"over {factor}x" if factor > 1 else "lower PFA", measured, holds)


def _ranks(ranks: np.ndarray) -> str:
    return "ranks " + ", ".join(f"{rank:.0f}" if rank < np.inf else "unlisted" for rank in ranks)


def _inspection(results: StudyResults) -> Iterator[Claim]:
    """These check that the simulated inspection is like the paper's."""
    disc = disc_in(results.folder)
    field = disc.field
    diameter = 2 * np.hypot(*field.position.T[:2]).max() + field.size[0]
    fewest, most, edges = field.coverage.min(), field.coverage.max(), 1e3 * field.size
    yield Claim(
        "Every resel of the disc is seen several times (Fig. 3; a setting of the generator)",
        "90 cm; 3 to 10 views",
        f"{100 * diameter:.0f} cm; {fewest} to {most} views",
        bool(fewest >= 3 and most <= 10 and abs(diameter - 0.9) < 0.01),
    )
    yield Claim(
        "Correlation lengths and 2 to 3 mm of registration error give 5 mm resels (section 3a; "
        "follows from the generator's beam)",
        "about 5 mm",
        f"{number(edges[0])} mm across and {number(edges[2])} mm deep",
        bool(np.abs(edges - 5).max() < 1),
    )
    over = field.amplitude[:, disc.known] >= THRESHOLD_COUNTS
    views = field.coverage[field.ring[disc.known]].sum()
    false = (field.amplitude.max(axis=0)[disc.clear] >= THRESHOLD_COUNTS).sum()
    yield Claim(
        f"A threshold of {THRESHOLD_COUNTS} counts sees inclusions in few scans, and makes false "
        "calls (section 1)",
        "a small fraction; many",
        f"{over.sum()} of {views} views; {false} false resels",
        bool(over.sum() < views / 2 and false > 0),
    )


def plane_scan(results: StudyResults) -> Iterator[Claim]:
    trials = results.trials("default")
    paper, ours = (matched(trials[name]).ranks for name in ("dfd", "dfd_pooled"))
    yield Claim(
        "The known flaws head the list (section 4b.iii; on eight holes in one channel of a block)",
        "the first ranks",
        f"{_ranks(paper)}; with dfd_pooled, {_ranks(ours)}",
        bool(paper.max() <= len(paper)),
    )
