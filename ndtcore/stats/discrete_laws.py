"""The null laws of discrete p-values. A surprise is -ln p, where p is P(X >= x)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array, Mask


@dataclass(frozen=True)
class Laws:
    """Law i can attain the surprises levels[starts[i]:starts[i + 1]], which rise from 0.

    That fixes it, as the chance of a level or more is exp(-level). If it is `continuous` it can
    attain every surprise beyond its last level too. The level 0 alone stands for no test.
    """

    levels: Array
    starts: Array
    continuous: Mask

    def __len__(self) -> int:
        return len(self.continuous)

    def levels_of(self, law: int) -> Array:
        return self.levels[self.starts[law] : self.starts[law + 1]]

    def quantised(self, law: int, exponential: Array) -> Array:
        """The law's surprises, from draws of a unit exponential."""
        levels = self.levels_of(law)
        rounded = levels[np.searchsorted(levels, exponential, "right") - 1]
        if self.continuous[law]:
            return np.where(exponential > levels[-1], exponential, rounded)
        return np.asarray(rounded)

    def take(self, chosen: Sequence[int]) -> "Laws":
        return laws_from([self.levels_of(law) for law in chosen], self.continuous[list(chosen)])


def laws_from(levels: Sequence[Array], continuous: Mask | bool = False) -> Laws:
    starts = np.cumsum([0, *map(len, levels)])
    return Laws(np.concatenate(levels), starts, np.full(len(levels), continuous))


def joined(parts: Sequence[Laws]) -> Laws:
    sizes = np.concatenate([np.diff(part.starts) for part in parts])
    return Laws(
        np.concatenate([part.levels for part in parts]),
        np.append(0, np.cumsum(sizes)),
        np.concatenate([part.continuous for part in parts]),
    )
