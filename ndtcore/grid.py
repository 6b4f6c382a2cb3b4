"""The pixels of an image."""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array


@dataclass(frozen=True)
class Grid:
    """Evenly spaced pixel centres in metres. Images have the shape (z, x)."""

    x: Array
    z: Array

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.z), len(self.x)

    @property
    def points(self) -> Array:
        """(x, z) of every pixel, shape (z, x, 2)."""
        return np.stack(np.meshgrid(self.x, self.z), axis=-1)

    @property
    def step(self) -> float:
        return float(self.x[1] - self.x[0])

    def nearest(self, positions: Array) -> tuple[Array, Array]:
        """The rows and columns of positions (x, z) on the grid, shape (..., 2)."""
        steps = np.rint((positions - (self.x[0], self.z[0])) / self.step).astype(int)
        return steps[..., 1], steps[..., 0]
