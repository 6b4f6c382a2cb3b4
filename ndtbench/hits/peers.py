"""The work of our kernels, done by libraries. Positions and half-widths are in grid indices."""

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


def product_modes(densities: list[Array]) -> Array:
    """Flat indices of the maxima along each row of the product, on a ring."""
    fused = densities[0]
    for density in densities[1:]:
        fused *= density
    return np.flatnonzero((fused > np.roll(fused, 1, 1)) & (fused >= np.roll(fused, -1, 1)))


def rolled(images: Array, shares: Array) -> Array:
    """As `shifted`. Whole rows are rolled at once, and only rows with a gap need a mask."""
    result = np.empty_like(images)
    for source, target, share in zip(images, result, shares, strict=True):
        target[:] = np.roll(source, -int(share * source.shape[1] + 0.5), axis=1)
        gaps = np.isnan(source)
        for row in np.flatnonzero(gaps.any(axis=1)):
            scanned = source[row, ~gaps[row]]
            target[row] = np.nan
            target[row, ~gaps[row]] = np.roll(scanned, -int(share * len(scanned) + 0.5))
    return result


def interpolated(density: Array, step: float, evidence: Array) -> None:
    """As `Null.convert`, but for its tail."""
    reached = np.flatnonzero(density > 0)
    density[reached] = np.interp(density[reached], step * np.arange(len(evidence)), evidence)


def histograms(densities: Array) -> Array:
    """As `count_densities`, with bins even in the logarithm."""
    loud = (densities > 1).sum(axis=0, dtype=np.uint8)
    counts = []
    for own in densities:
        others, zero, reached = loud > (own > 1), own == 0, own > 0
        for chosen in (~others, others):
            bins, _ = np.histogram(np.log2(own[chosen & reached]), 1024, (-8, 24))
            counts.append(np.append(np.count_nonzero(chosen & zero), bins))
    return np.reshape(counts, (len(densities), 2, -1))
