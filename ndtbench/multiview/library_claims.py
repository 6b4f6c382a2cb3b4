"""The claims of the paper's sections 3b.ii to 6b, tested."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy import special

from ndtbench.claims import Claim, all_hold, describe, is_positive, number, unpaired
from ndtbench.multiview.metrics import auc_by_label
from ndtbench.results import StudyResults
from ndtbench.trials import Trial
from ndtcore.arrays import Array
from ndtcore.multiview.methods import normalised_views
from ndtcore.multiview.tuned import approximate_log_i0
from ndtcore.specimen import Inputs, Specimen

_ORDER = ("mean_best_view", "multiple_best_view", "tippett", "fisher", "multiple_matched_filter")


_PLAIN = [f"{name}_plain" for name in (*_ORDER[:-1], "matched_filter")]


def _ranking(
    claim: str, results: StudyResults, condition: str, order: Sequence[str], metric: str = "auc"
) -> Claim:
    gains = [results.difference(condition, high, low, metric) for low, high in pairwise(order)]
    values = (f"{name} {number(results.value(condition, name, metric).estimate)}" for name in order)
    return Claim(claim, " < ".join(order), ", ".join(values), all_hold(*map(is_positive, gains)))


def library(results: StudyResults) -> Iterator[Claim]:
    v = np.geomspace(1e-3, 1e4, 1000)
    errors = np.array([approximate_log_i0(value) for value in v]) / (np.log(special.i0e(v)) + v) - 1
    worst = float(np.abs(errors).max())
    yield Claim(
        "The approximation of ln I0 is close (section 3b.ii)", "4%", f"{worst:.1%}", worst <= 0.045
    )

    table = results.table("defects")
    for rule, equation in {"best_view": "3.10", "matched_filter": "3.11"}.items():
        means = table.loc[table["method"] == rule, "mean_z"]
        claim = f"A candidate's expected response is 1 (eq. {equation})"
        measured = f"{number(means.min())} to {number(means.max())} over 49 defects"
        yield Claim(claim, "1", measured, bool(abs(means.mean() - 1) < 0.015))
    shares = table[table["method"].isin(["best_view", "matched_filter"])]["z_over_1"]
    measured = f"{shares.mean():.1%} on average"
    claim = "A threshold of 1 finds half of a candidate's responses (section 3b.iii)"
    yield Claim(claim, "50%", measured, bool(abs(shares.mean() - 0.5) < 0.05))

    yield _ranking(
        "The order of the methods by AUC at one pixel (Fig. 3a)", results, "exact_low", _ORDER
    )
    aucs = table.pivot_table("auc", ["defect", "wavelengths"], "method")
    wins = [
        (aucs[rule] >= aucs[f"multiple_{rule}"]).sum() for rule in ("best_view", "matched_filter")
    ]
    yield Claim(
        "A method for one defect beats its multiple form on that defect (Fig. 3b)",
        "generally",
        f"for {wins[0]} of {len(aucs)} defects by best view, and {wins[1]} by matched filter",
        bool(min(wins) > 0.75 * len(aucs)),
    )
    hardest = list(aucs.mean(axis=1).groupby("defect").mean().nsmallest(2).index)
    claim = "Cracks with no specular path are the hardest (Fig. 3b)"
    yield Claim(claim, "60° and 90°", " and ".join(hardest), set(hardest) == {"60°", "90°"})

    pruned = results.table("pruning").query("rule == 'section 6b'").iloc[0]
    yield Claim(
        "Dropping candidates that are stronger in every view changes no score here (section 6b)",
        "no score changes",
        "{scores_lowered:.1%} of scores fall, with {candidates_kept} of 49 kept".format(**pruned),
        bool(pruned["scores_lowered"] == 0),
    )
    share = pruned["stronger_scores_higher"]
    claim = "A candidate that is stronger in every view scores higher (section 6b)"
    yield Claim(claim, "always", f"in {share:.2%} of draws", bool(share == 1))


def images(results: StudyResults) -> Iterator[Claim]:
    """Each is judged with the paper's own calibration."""
    yield from _noise(results)
    for condition, where in {
        "table2": "from wall to wall",
        "interior": "clear of the walls",
    }.items():
        for other in ("tippett", "fisher"):
            order = "multiple_best_view_plain", f"{other}_plain", "matched_filter_plain"
            claim = f"The order by AUC in images {where}, with {other} (Fig. 4a)"
            yield _ranking(claim, results, condition, order)
    if "interior" in results.study.conditions:
        yield _crack_length(results.trials("interior"))


def _noise(results: StudyResults) -> Iterator[Claim]:
    train, test = results.specimens("table2").replicate(0)
    clean = [specimen.data for specimen in test if not specimen.flaws]
    (errors, ratios), (our_errors, our_ratios) = (
        _moments(train, clean, refine) for refine in (False, True)
    )
    typical, ours = (float(np.sqrt(np.mean(each**2))) for each in (errors, our_errors))
    measured = (
        f"{typical:.1%} r.m.s. over views, and {np.abs(errors).max():.1%} at worst; "
        f"{ours:.1%} with our local levels"
    )
    claim = "Sigma from one record of grain noise holds for others (section 2c)"
    yield Claim(claim, "5% or less", measured, typical <= 0.05)
    measured = (
        f"median {np.median(ratios):.2f}, from {ratios.min():.2f} to {ratios.max():.2f}; "
        f"{np.median(our_ratios):.2f} with our local levels"
    )
    claim = "Levelled grain noise is Rayleigh (section 2c)"
    yield Claim(claim, "moment ratio 1", measured, bool(abs(np.median(ratios) - 1) < 0.05))


def _moments(
    train: Sequence[Specimen], clean: Sequence[Inputs], refine: bool
) -> tuple[Array, Array]:
    """Each view's error of sigma, and its moment ratio."""
    by_record = [views for views, _ in normalised_views(train, clean, refine=refine)]
    by_view = np.array(by_record).swapaxes(0, 1)
    power = [view[np.isfinite(view)] ** 2 / 2 for view in by_view if np.isfinite(view).any()]
    errors = np.array([np.sqrt(view.mean()) - 1 for view in power])
    return errors, np.array([np.mean(view**2) / (2 * view.mean() ** 2) for view in power])


def _crack_length(trials: Mapping[str, Trial]) -> Claim:
    """A method must gain from 1 to 5 mm, or be near an AUC of 1 at every length."""
    aucs = {
        name: auc_by_label(trial).reindex(["5", "4", "3", "2"]).to_numpy()
        for name, trial in trials.items()
        if name in _PLAIN
    }
    return Claim(
        "Every method improves with the length of a crack, clear of the walls (Fig. 4b)",
        "rises from 1 to 5 mm, or stays near 1",
        "; ".join(f"{name} {', '.join(map(number, own))}" for name, own in aucs.items()),
        all(own[-1] > own[0] or own.min() > 0.95 for own in aucs.values()),
    )


def scan(results: StudyResults) -> Iterator[Claim]:
    claim = "The matched filter sees a scanned flaw from the most positions (Fig. 6)"
    yield _ranking(
        claim, results, "default", ("best_view", "fisher", "matched_filter"), "positions_seen"
    )


def misregistration(results: StudyResults) -> Iterator[Claim]:
    for robust, combining in (
        ("tippett", "fisher"),
        ("best_view_trimmed", "matched_filter_trimmed"),
    ):
        before, after = (
            results.difference(c, robust, combining, "auc") for c in ("registered", "shifted")
        )
        yield Claim(
            f"{robust} bears mis-registration better than {combining} (section 6a)",
            "its lead in AUC grows",
            f"from {describe(before)} to {describe(after)}",
            is_positive(unpaired(after, before)),
        )
    cost = results.difference("registered", "fisher", "fisher_resels", "auc")
    claim = "Resels cost detection when the views are registered (section 6a)"
    yield Claim(claim, "lower AUC", f"Fisher loses {describe(cost)}", is_positive(cost))
