"""Resels of every channel on one grid, grouped into the environments of section 3c.ii.

An environment is a ring about the axis, a depth plane, or one place in a population of parts.
The code calls them all rings.
"""

from dataclasses import dataclass, fields

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.specimen import Inputs


@dataclass(frozen=True)
class Field:
    """amplitude: (channels, resels); ring i holds resels starts[i] to starts[i + 1]
    seen:      whether a channel reaches a ring, (channels, rings)
    cells:     each ring's place on the grid, (rings, axes)
    position:  each resel's (x, y, z) in metres; in a population, the part's number follows
    size:      a resel's extent along each axis of `position`
    """

    amplitude: Array
    starts: Array
    seen: Mask
    cells: Array
    position: Array
    size: Array

    @property
    def ring(self) -> Array:
        """The ring of each resel."""
        return np.repeat(np.arange(len(self.cells)), np.diff(self.starts))

    @property
    def coverage(self) -> Array:
        """The number of channels that see each ring (Fig. 3)."""
        return np.asarray(self.seen.sum(axis=0))

    def only(self, channels: list[int]) -> "Field":
        kept = {"amplitude": self.amplitude[channels], "seen": self.seen[channels]}
        return Field(**vars(self) | kept)


def field_of(inputs: Inputs) -> Field:
    """A specimen holds a field's arrays under the same names."""
    return Field(*(inputs[entry.name] for entry in fields(Field)))
