"""The claims of the paper, tested. A classifier that was cut short decides none of them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ndtbench.claims import Claim, all_hold, describe, number
from ndtbench.resonance import published
from ndtbench.resonance.metrics import at_equal_errors, experiments
from ndtbench.resonance.published import CELLS, DETECTORS, FEATURES, method_name
from ndtbench.results import StudyResults
from ndtcore.arrays import Array
from ndtcore.resonance.features import fit_secondary
from ndtcore.resonance.protocols import BINARY
from ndtcore.stats.classification import Confusion, balanced_accuracy_on_grid


def paper(results: StudyResults) -> Iterator[Claim]:
    yield from _sizes(results)
    yield from _statistics(results)
    yield from _detectors(results)
    yield from _margins(results)
    yield from _networks(results)


def _sizes(results: StudyResults) -> Iterator[Claim]:
    primary = results.specimens("chirp").specimens[0].data["primary"]
    shapes = primary.shape[1:], fit_secondary(primary)(primary).shape[1:]
    measured = " and ".join(f"{frames} x {bands} = {frames * bands:,}" for frames, bands in shapes)
    printed = "652 x 30 = 19,560 and 652 x 24 = 15,648"
    claim = "The sizes of the primary and secondary features (sections 2.2 and 3.1.4)"
    yield Claim(claim, printed, measured, measured == printed)

    totals = [
        len(results.specimens(excitation).with_role("train"))
        for excitation in published.EXCITATIONS
        if excitation in results.study.conditions
    ]
    claim = "The numbers of recordings for chirp, RC2 and sinc (Tables 2 and 3)"
    holds = totals == [180, 180, 232] if len(totals) == len(published.EXCITATIONS) else None
    yield Claim(claim, "180, 180, 232", ", ".join(map(str, totals)), holds)

    built = results.table("architectures").query("features == 'primary'").set_index("network")
    sizes = str(built.loc["cnn", "sizes"])
    yield Claim("The CNN's layers (Table 4)", published.TABLE_4, sizes, sizes == published.TABLE_4)
    for name, about in published.PARAMETERS.items():
        count = int(built["with_normalisation"][name])
        claim = f"The number of parameters of the {name} network (section 3.1)"
        yield Claim(claim, f"about {about:,.0f}", f"{count:,}", abs(count / about - 1) < 0.05)


def _statistics(results: StudyResults) -> Iterator[Claim]:
    matches = results.table("from_counts")["as_printed"]
    yield Claim(
        "Each BAR, interval and MCC follows from whole counts of errors (Tables 5 and 6)",
        f"{len(matches)} distinct cells",
        f"{matches.sum()} match to the last digit, with a detector's 20 defective recordings "
        "counted five times",
        bool(matches.all()),
    )
    fivefold, once, binary, wheels = (
        100 * balanced_accuracy_on_grid(Confusion(*counts)).estimate
        for counts in [(160, 0, 100, 0), (160, 0, 20, 0), (160, 1, 20, 0), (4, 0, 1, 0)]
    )
    yield Claim(
        "The detectors' lead in BAR over the binary classifiers is due to fewer errors (Table 5)",
        f"{fivefold:.2f} against {binary:.2f}",
        f"{once:.2f} against {binary:.2f} with each recording counted once; "
        f"{wheels:.0f} with each wheel counted once",
        once - binary > (fivefold - binary) / 2,
    )


def _row(results: StudyResults, classifier: str, metric: str) -> Array:
    """A row of Tables 5 to 7, with NaN for a cell that did not run."""
    methods = results.study.methods
    cells = [results.value(e, method_name(methods, classifier, f), metric) for e, f in CELLS]
    return np.array([cell.estimate for cell in cells])


def _in_full(results: StudyResults, classifiers: Sequence[str]) -> bool:
    names = [f"{classifier}_{features}" for classifier in classifiers for features in FEATURES]
    ran = all(np.isfinite(_row(results, classifier, "auc")).all() for classifier in classifiers)
    return ran and all(name in results.study.methods for name in names)


def _judged(
    results: StudyResults, needs: Sequence[str], claim: str, printed: str, found: str, holds: object
) -> Claim:
    """`holds` is None for a claim about errors, if no cell has one."""
    if _in_full(results, needs):
        return Claim(claim, printed, found, None if holds is None else bool(holds))
    return Claim(claim, printed, f"{found} (cells or training were cut at this scale)", None)


def _listed(values: Sequence[float] | Array, digits: int = 4) -> str:
    return ", ".join(number(value, digits=digits) for value in values)


def _detectors(results: StudyResults) -> Iterator[Claim]:
    mcc = {name: _row(results, name, "mcc") for name in DETECTORS}
    errs = {name: ~(mcc[name] > 1 - 1e-9) for name in DETECTORS}
    for name in ("svm", "autoencoder"):
        claim = f"The {name} makes no error in any of the six cells (section 4.2)"
        found = f"MCC {_listed(mcc[name])}"
        yield _judged(results, [name], claim, "MCC 1", found, not errs[name].any())

    for name, word in ("hmm", "worse"), ("isolation_forest", "better"):
        gains, widening = (
            np.diff(_row(results, name, metric).reshape(-1, 2)).ravel()
            for metric in ("mcc", "margin")
        )
        claim = f"The {name} does {word} on the secondary features (section 4.2)"
        found = (
            f"MCC changes by {_listed(gains, 2)}, and the margin by {_listed(widening, 2)} points"
        )
        # The paper rests the first on errors, and the second on margins.
        by_errors = (gains < 0).all() if errs[name].any() else None
        holds: object = (widening > 0).all() if name == "isolation_forest" else by_errors
        yield _judged(results, [name], claim, "for all three excitations", found, holds)
    perfect = (~np.array(list(errs.values()))).reshape(-1, 3, 2).sum((0, 2))
    claim = "Fewer detectors are free of errors with the sinc than with the others (section 4.2)"
    found = f"{_listed(perfect)} of 8 for chirp, RC2 and sinc"
    holds = perfect[2] < perfect[:2].min() if perfect.min() < 8 else None
    yield _judged(results, DETECTORS, claim, "7, 7, 5 of 8", found, holds)
    for name, printed_row in published.TABLE_7.items():
        row, claim = _row(results, name, "auc"), f"The AUC of the {name}, within 0.01 (Table 7)"
        holds = np.abs(row - printed_row).max() <= 0.01
        yield _judged(results, [name], claim, _listed(printed_row), _listed(row), holds)


def _margins(results: StudyResults) -> Iterator[Claim]:
    margins = {name: _row(results, name, "margin").reshape(-1, 2) for name in DETECTORS}
    table = np.nan_to_num(np.hstack(list(margins.values())), nan=-np.inf)
    names = [f"{name}_{features}" for name in DETECTORS for features in FEATURES]
    best = [names[row.argmax()] if np.isfinite(row).any() else "n/a" for row in table]
    claim = "The svm on secondary features has the widest margin (Figs. 7 to 9)"
    holds = set(best) == {"svm_secondary"}
    yield _judged(results, DETECTORS, claim, "for all three excitations", ", ".join(best), holds)
    for name, row, figure, printed in ("svm", 0, "7d", 46), ("autoencoder", 2, "9h", 40):
        found = margins[name][row, 1]
        claim = f"The margin of the {name} on secondary features, within 10 points (Fig. {figure})"
        holds = abs(found - printed) <= 10
        yield _judged(results, [name], claim, f"{printed}%", f"{number(found)} (%)", holds)


def _networks(results: StudyResults) -> Iterator[Claim]:
    counts = [
        at_equal_errors(*next(experiments(trial)))
        for excitation in published.EXCITATIONS
        if excitation in results.study.conditions
        for name, trial in results.trials(excitation).items()
        if name.startswith(BINARY)
    ]
    errors = [(count.false_alarms, count.misses) for count in counts]
    found = f"(false alarms, misses): {', '.join(map(str, errors)) or 'n/a'}"
    claim = "Each binary classifier makes one false alarm and misses nothing (section 4.3)"
    yield _judged(results, BINARY, claim, "(1, 0) in all 12 cells", found, set(errors) == {(1, 0)})

    claim, printed = "The autoencoder stops early (section 3.1.4)", "at epochs 132 to 445"
    if "stopping" not in results.study.tables:
        yield Claim(claim, printed, "trained in full only at the paper scale", None)
        return
    epochs = results.table("stopping")["epochs"]
    found = f"at epochs {epochs.min()} to {epochs.max()}"
    yield Claim(claim, printed, found, bool(epochs.between(132, 445).all()))


def identity(results: StudyResults) -> Iterator[Claim]:
    for features in FEATURES:
        auc = results.value("chirp", f"svm_untuned_{features}", "auc")
        yield Claim(
            f"The protocol measures damage, so an intact Z05 passes (untuned svm, {features})",
            "implied: AUC 0.5",
            f"mean AUC {describe(auc)}",
            False if auc.low > 0.5 else True if auc.high < 0.6 else None,
        )


def unseen(results: StudyResults) -> Iterator[Claim]:
    for condition in ("shift_1pct", "damped_1pct"):
        pods = {
            name: results.value(condition, name, "pod_at_pfa5")
            for name in results.study.methods_in(condition)
            if name.startswith(DETECTORS) and condition in results.study.conditions
        }
        best = max(pods, key=lambda name: pods[name].estimate, default=None)
        holds = (
            [pods[best].low >= 0.9] if best and not pods[best].low < 0.9 < pods[best].high else []
        )
        yield Claim(
            f"The detectors are reliable (section 5), here on wheels never heard, in {condition}",
            "every defect found; we ask for a POD of 0.9 at a PFA of 0.05",
            f"the best is {best}, with {describe(pods[best])}" if best else "n/a",
            all_hold(*map(bool, holds)),
        )
