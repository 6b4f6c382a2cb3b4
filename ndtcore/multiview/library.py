"""Fusion of a frame against a library of candidate flaws."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import ndimage

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.multiview import tuned
from ndtcore.multiview.mixture import likelihood_mixture

TunedRule: TypeAlias = Literal[
    "best_view",
    "matched_filter",
    "mean_best_view",
    "multiple_best_view",
    "multiple_matched_filter",
    "likelihood_mixture",
]

_TESTS: dict[str, Callable[..., tuned.Test]] = {
    "best_view": lambda snr: tuned.best_view(snr[..., :1]),
    "matched_filter": lambda snr, **options: tuned.matched_filter(snr[..., :1], **options),
    "mean_best_view": tuned.mean_best_view,
    "multiple_best_view": tuned.best_view,
    "multiple_matched_filter": tuned.matched_filter,
    "likelihood_mixture": likelihood_mixture,
}


def library_test(
    rule: TunedRule, snr: Array, *, weakest: float = 0.0, **options: Any
) -> tuned.Test:
    """Arrays are as in `tuned`. The rules for a single flaw take the library's first."""
    if rule not in _TESTS:
        raise InputError(f"the rule is one of {', '.join(_TESTS)}, not {rule!r}")
    if not snr.any():
        raise InputError("no view is sensitive to any of the defects")
    return _TESTS[rule](tuned.without_weakest(snr, weakest) if weakest else snr, **options)


def library_fusion(
    rule: TunedRule, snr: Array, **options: Any
) -> Callable[[Array], tuple[Array, Array]]:
    """From x / sigma, (views, z, x), to images of z and of the candidate behind it.

    `snr` is E / sigma, (candidates, views, z, x). Both are NaN where a view is masked.
    """
    by_pixel = np.nan_to_num(snr.reshape(*snr.shape[:2], -1).T).astype(np.float32)
    return partial(_fuse, library_test(rule, by_pixel, **options))


def _fuse(test: tuned.Test, normalised: Array) -> tuple[Array, Array]:
    x = np.fmax(normalised.reshape(1, len(normalised), -1).swapaxes(1, 2), 0, dtype=np.float32)
    z, candidate = (image.reshape(normalised.shape[1:]) for image in test(x))
    return np.where(np.isnan(normalised).all(axis=0), np.nan, z), candidate


def resel_maxima(normalised: Array, size: float) -> Array:
    """Section 6a: each view's highest value in a square `size` pixels wide. Masks stay."""
    side = 2 * min(int(size / 2 + 1e-6), max(normalised.shape)) + 1
    if side == 1:
        return normalised
    highest = ndimage.maximum_filter(np.fmax(normalised, 0), (1, side, side), mode="nearest")
    return np.where(np.isnan(normalised), np.nan, highest)
