"""Widening of artefact masks. Lengths are in pixels."""

import numpy as np
from scipy import fft, ndimage

from ndtcore.arrays import Array, Mask

_RAISED = 1.8  # smoothed intensity, over that of speckle, which still belongs to an artefact
_SKIRT = 0.6  # how far an artefact runs on under the speckle, as a share of its visible extent
_LONGEST_SKIRT = 12  # speckle cells


def dilate(mask: Mask, radius: float) -> Mask:
    if radius < 1 or not mask.any():
        return mask
    return np.asarray(ndimage.distance_transform_edt(~mask)) <= radius + 1e-9


def unmasked(usable: Mask, artefacts: Mask, radius: float) -> Mask:
    """What is left of `usable` once each view's artefacts are widened by `radius`."""
    return usable & ~np.array([dilate(view, radius) for view in artefacts])


def with_skirts(artefacts: Mask, levelled: Array, cell: float) -> Mask:
    """Add the skirts of the artefacts, which are too faint to fail a test of the whole view.

    They lift the speckle in every later record at the same place, and so cause most false calls.
    Each artefact grows through the raised pixels that touch it, then by a copy of its own shape.
    """
    if not artefacts.any():
        return artefacts
    width = np.sqrt(cell / np.pi)
    raised = artefacts | (ndimage.gaussian_filter(np.minimum(levelled, 8), width) > _RAISED)
    labels = np.asarray(ndimage.label(raised, np.ones((3, 3)))[0])
    grown, boxes, longest = (
        np.zeros_like(artefacts),
        ndimage.find_objects(labels),
        _LONGEST_SKIRT * width,
    )
    margin = int(longest) + 1
    for label in np.unique(labels[artefacts]):
        near = tuple(
            slice(max(side.start - margin, 0), side.stop + margin) for side in boxes[label - 1]
        )
        blob = labels[near] == label
        grown[near] |= _swept(blob, _small_copy(blob, longest))
    return grown


def _small_copy(blob: Mask, longest: float) -> Mask:
    """The blob's ellipse of inertia, scaled down."""
    variances, axes = np.linalg.eigh(np.cov(np.argwhere(blob).T, bias=True))
    half_axes = np.clip(_SKIRT * 2 * np.sqrt(variances.clip(0)), 1, max(longest, 1))
    reach = int(half_axes.max())
    lags = np.moveaxis(np.mgrid[-reach : reach + 1, -reach : reach + 1], 0, -1)
    return np.asarray(np.linalg.norm(lags @ axes / half_axes, axis=-1) <= 1 + 1e-9)


def _swept(blob: Mask, brush: Mask) -> Mask:
    """Dilation as a convolution, whose cost does not grow with the brush."""
    reach = len(brush) // 2
    shape = [fft.next_fast_len(size + 2 * reach, real=True) for size in blob.shape]
    spread = fft.irfft2(fft.rfft2(blob, shape) * fft.rfft2(brush, shape), shape)
    return np.asarray(spread[reach : reach + blob.shape[0], reach : reach + blob.shape[1]] > 0.5)
