"""From features to one score for each recording: scaling, the search, late fusion and folds.

Features are (recordings, channels, frames, bands). A score is the pseudo-probability of being
intact, averaged over the channels (Fig. 3).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.resonance.examples import Classifier, Examples
from ndtcore.resonance.features import fit_secondary, standardiser
from ndtcore.stats.classification import area_under_roc

Scaling: TypeAlias = Literal["none", "band", "cell"]

FOLDS = 5
BINARY = "feed_forward", "cnn"
NETWORKS = "autoencoder", *BINARY
_AXES = {"band": (0, 1), "cell": (0,)}


@dataclass(frozen=True)
class Recipe:
    """`scaling` standardises each band, or each band of each frame, over the intact recordings.

    With `search`, the best of the scalings and of the classifier's settings is found on a fifth of
    the intact training recordings and on all the defective ones.
    """

    classifier: str
    features: Literal["primary", "secondary"] = "primary"
    scaling: Sequence[Scaling] = ("none",)
    search: bool = False
    options: dict[str, Any] = field(default_factory=dict)


def fused_scores(
    recipe: Recipe, examples: Examples, tested: Array, rng: np.random.Generator
) -> Array:
    """Everything is fitted on `examples`."""
    if recipe.features == "secondary":
        examples, tested = _secondary(examples, tested)
    if recipe.search:
        recipe = _best(recipe, examples, rng)
    return next(_candidates(recipe, examples, tested, rng))[1]


def stratified_folds(rng: np.random.Generator, intact: Array) -> Array:
    """The fold of each recording, whatever wheel it is of (section 3.1)."""
    folds = np.empty(len(intact), int)
    for own in (intact, ~intact):
        folds[own] = rng.permutation(own.sum()) % FOLDS
    return folds


def _classifier(name: str) -> Classifier:
    """Each library is slow to import, so only the one in use is."""
    if name in NETWORKS:
        from ndtcore.resonance.networks import network

        return partial(network, name)
    if name == "hmm":
        from ndtcore.resonance.markov import hmm

        return hmm
    from ndtcore.resonance.detectors import isolation_forest, pca_residual, svm

    known: list[Classifier] = [svm, isolation_forest, pca_residual]
    for classifier in known:
        if classifier.__name__ == name:
            return classifier
    names = [*(classifier.__name__ for classifier in known), "hmm", *NETWORKS]
    raise InputError(f"no classifier is named {name}; there are {', '.join(names)}")


def _secondary(examples: Examples, tested: Array) -> tuple[Examples, Array]:
    transforms = [fit_secondary(channel) for channel in examples.good.swapaxes(0, 1)]
    known, new = (
        np.stack([transform(primary[:, c]) for c, transform in enumerate(transforms)], axis=1)
        for primary in (examples.features, tested)
    )
    return replace(examples, features=known), new


def channel_of(
    examples: Examples, tested: Array, channel: int, scaling: Scaling
) -> tuple[Examples, Array]:
    known, new = examples.features[:, channel], tested[:, channel]
    if scaling != "none":
        standardise = standardiser(known[examples.intact], _AXES[scaling])
        known, new = standardise(known), standardise(new)
    return replace(examples, features=known), new


def _candidates(
    recipe: Recipe, examples: Examples, tested: Array, rng: np.random.Generator
) -> Iterator[tuple[Recipe, Array]]:
    classifier = _classifier(recipe.classifier)
    for scaling in recipe.scaling:
        channels = [
            list(classifier(*channel_of(examples, tested, c, scaling), rng, **recipe.options))
            for c in range(tested.shape[1])
        ]
        for alike in zip(*channels, strict=True):
            chosen = replace(recipe, scaling=[scaling], options=recipe.options | alike[0][0])
            yield chosen, np.mean([scores for _, scores in alike], axis=0)


def _best(recipe: Recipe, examples: Examples, rng: np.random.Generator) -> Recipe:
    """By AUC, and then by the gap between the classes."""
    if examples.intact.all():
        raise InputError("the search needs defective recordings to train on")
    held = ~examples.intact
    held[examples.intact] = examples[examples.intact].validation(rng)
    validation = examples[held]

    def merit(candidate: tuple[Recipe, Array]) -> tuple[float, float]:
        flawed, clean = -candidate[1][~validation.intact], -candidate[1][validation.intact]
        return area_under_roc(flawed, clean), flawed.min() - clean.max()

    return max(_candidates(recipe, examples[~held], validation.features, rng), key=merit)[0]
