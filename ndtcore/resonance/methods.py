"""The classifiers and `modal`, and their floor and oracle, as methods of a study.

A specimen is one recording. It holds `signal` (channels, samples) and its `primary` features, and
its `group` names the wheel. The paper scores intact wheels high, so our score is minus its score.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy import special

from ndtcore.arrays import Array
from ndtcore.resonance.examples import Examples
from ndtcore.resonance.modal import fit_modal, train_modal
from ndtcore.resonance.protocols import BINARY, Recipe, fused_scores
from ndtcore.specimen import Inputs, Specimen


def examples_of(train: Sequence[Specimen]) -> Examples:
    features = np.array([specimen.data["primary"] for specimen in train])
    return Examples(features, np.array([not s.flaws for s in train]), _parts(train))


def _parts(train: Sequence[Specimen]) -> Array:
    """A specimen with no group is a part of its own."""
    return np.array([specimen.group or f"#{number}" for number, specimen in enumerate(train)])


def classify(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator, **recipe: Any
) -> Array:
    """One of the paper's classifiers; `recipe` has the fields of a Recipe."""
    tested = np.array([inputs["primary"] for inputs in test])
    return -fused_scores(Recipe(**recipe), examples_of(train), tested, rng)


def modal(
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    *,
    pfa: float | None = None,
) -> list[float] | list[tuple[float, float]]:
    """With `pfa` it sets wheels aside, as the command does, and gives conformal p-values too."""
    good = [specimen for specimen in train if not specimen.flaws]
    signals, parts = [specimen.data["signal"] for specimen in good], _parts(good)
    if pfa is None:
        model = fit_modal(signals, len(set(parts)))
    else:
        model = train_modal(signals, parts, rng, pfa=pfa)
    scores = [model.departure(inputs["signal"]).score for inputs in test]
    return scores if pfa is None else [(score, model.p_value(score)) for score in scores]


def cross_validate(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator, **recipe: Any
) -> Array:
    """The paper's protocol (Fig. 4). Each recording is in `train` too, and knows its `fold`.

    A detector scores each defective recording in every `round`. A binary classifier has trained on
    it in all rounds but that of its own fold, so that round's score stands for all five.
    """
    key = "fold" if recipe["classifier"] in BINARY else "round"
    return by_fold(classify, train, test, rng, key, **recipe)


def cross_validate_modal(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator
) -> Array:
    return by_fold(modal, train, test, rng, "round")


def by_fold(
    method: Callable[..., Any],
    train: Sequence[Specimen],
    test: Sequence[Inputs],
    rng: np.random.Generator,
    key: str,
    **parameters: Any,
) -> Array:
    """Runs a method once for each fold, on the other folds, blind to which wheel is which."""
    rounds = np.array([inputs[key] for inputs in test])
    recordings, scores = np.array([inputs["recording"] for inputs in test]), np.empty(len(test))
    for fold in np.unique(rounds):
        others = [Specimen(s.data, s.flaws) for s in train if s.data["fold"] != fold]
        own = np.flatnonzero(rounds == fold)
        _, first, copies = np.unique(recordings[own], return_index=True, return_inverse=True)
        tested = [test[number] for number in own[first]]
        scores[own] = np.asarray(method(others, tested, rng, **parameters))[copies]
    return scores


def chance(train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator) -> Array:
    return rng.random(len(test))


def oracle(
    train: Sequence[Specimen], test: Sequence[Inputs], rng: np.random.Generator
) -> Iterator[float]:
    """The likelihood ratio of the wheel's true frequencies, for a crack that adds no damping.

    Each pair's mean shift is normal, and its split follows Rice's law. The ratio is averaged over
    the places of a crack, whose drops `law_drops` are (2, places, modes).
    """
    law = test[0]
    falls, gaps = law["law_drops"].mean(axis=0), np.abs(np.subtract(*law["law_drops"]))
    pulls, split = falls @ np.linalg.inv(law["law_covariance"]), law["law_split"]
    constant = ((pulls * falls).sum(axis=1) + ((gaps / split) ** 2).sum(axis=1)) / 2
    for inputs in test:
        upper, lower = inputs["law_shifts"]
        rice = gaps * (upper - lower) / split**2
        ratios = (np.log(special.i0e(rice)) + rice).sum(axis=1) - pulls @ (upper + lower) / 2
        yield float(special.logsumexp(ratios - constant) - np.log(len(ratios)))
