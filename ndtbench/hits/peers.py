"""Other ways to a density of hits on a grid. Each takes indices, and half-widths in indices."""

import numpy as np
from scipy import sparse

from ndtcore.arrays import Array


def sparse_product(centre: Array, height: Array, reach: Array, counts: tuple[int, ...]) -> Array:
    """Exactly eq. 2 on a ring: the product of the kernel matrices of the two axes."""

    def matrix(axis: int, scale: Array | float) -> sparse.csr_array:
        width = int(2 * reach[axis]) + 1
        index = np.ceil(centre[:, axis, None] - reach[axis]).astype(np.int32)
        index = index + np.arange(width, dtype=np.int32)
        values = scale * np.maximum(1 - ((index - centre[:, axis, None]) / reach[axis]) ** 2, 0)
        if axis:
            values *= (index >= 0) & (index < counts[axis])
        starts = np.arange(0, index.size + 1, width, dtype=np.int32)
        shape = len(centre), counts[axis]
        return sparse.csr_array((values.ravel(), index.ravel() % counts[axis], starts), shape)

    return np.asarray((matrix(1, height[:, None]).T.tocsr() @ matrix(0, 1.0)).toarray())


def kdepy(centre: Array, height: Array, reach: Array, counts: tuple[int, ...]) -> Array:
    """FFTKDE, the fastest of KDEpy and scikit-learn. Its kernel is radial, so this is not eq. 6."""
    from KDEpy import FFTKDE

    inside = np.clip(centre, 1e-6, np.array(counts) - 1 - 1e-6) / reach
    axes = [np.arange(count) / half for count, half in zip(counts, reach, strict=True)]
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 2)
    estimator = FFTKDE(kernel="epa", bw=1 / np.sqrt(5))  # which has a support of 1
    return np.asarray(estimator.fit(inside, height).evaluate(grid)).reshape(counts).T
