"""What the paper's classifiers learn from, and what they give back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.errors import InputError
from ndtcore.stats.conformal import hold_out

Candidates: TypeAlias = Iterator[tuple[dict[str, Any], Array]]
"""For each setting tried: the options that would repeat it alone, and each tested recording's
pseudo-probability of being intact."""

Classifier: TypeAlias = Callable[..., Candidates]
"""`classifier(examples, tested, rng, **options)`, on the features of one channel."""

_VALIDATION_SHARE = 0.2


@dataclass(frozen=True)
class Examples:
    """The first axis of each array is the recording. No split divides one of the `groups`."""

    features: Array
    intact: Mask
    groups: Array

    def __getitem__(self, chosen: Mask) -> "Examples":
        return Examples(self.features[chosen], self.intact[chosen], self.groups[chosen])

    @property
    def good(self) -> Array:
        return np.asarray(self.features[self.intact])

    def validation(self, rng: np.random.Generator) -> Mask:
        """Marks about a fifth of the groups of each class."""
        held = np.zeros(len(self.groups), bool)
        for label in np.unique(self.intact):
            own = self.intact == label
            if (count := len(np.unique(self.groups[own]))) < 2:
                kind = "intact" if label else "defective"
                raise InputError(f"to hold some out it needs two {kind} wheels or more, not one")
            held[own] = hold_out(rng, self.groups[own], max(1, round(_VALIDATION_SHARE * count)))
        return held


def flat(features: Array) -> Array:
    return features.reshape(len(features), -1)
