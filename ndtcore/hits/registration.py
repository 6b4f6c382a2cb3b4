"""Registration from corresponding points (section 2), and its error as the estimate of u."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.hits.geometry import Affine, nearest_turn

Model: TypeAlias = Literal["rigid", "affine"]
_THINNEST = 1e-6  # spread of the landmarks in their thinnest direction, over that in the widest
_MIRROR_GAIN = 10  # a mirror image must cut the squared error by this factor


@dataclass(frozen=True)
class Registration:
    """`error` is the mean distance between corresponding points; NaN if they leave no check."""

    placement: Affine
    error: float


def register(
    own: Array, on_part: Array, *, model: Model = "rigid", circumference: float | None = None
) -> Registration:
    """The least-squares map from a sensor's coordinates to the part's.

    A rigid map may mirror, as when a scan runs the other way. Residuals understate the error of
    a new point, so they are scaled up for the parameters that were fitted.
    """
    count, axes = own.shape
    needed = axes - 1 if model == "rigid" else axes
    if min(_rank(own), _rank(on_part)) < needed:
        spread = ("are distinct", "are not on one line", "are not in one plane")[needed - 1]
        raise InputError(f"{model} registration needs {needed + 1} landmarks that {spread}")
    if circumference is None:
        choices = [on_part]
    else:
        choices = [_unwrapped(own, on_part, sign, circumference) for sign in (1, -1)]
    fit = _rigid if model == "rigid" else _affine
    fits = [(fit(own, target), target) for target in choices]
    placement, target = min(fits, key=lambda pair: _misfit(pair[0], own, pair[1]))
    spare = 1 - (axes + 1) / (2 if model == "rigid" else 1) / count
    residual = np.linalg.norm(placement(own) - target, axis=1).mean()
    return Registration(placement, float(residual / np.sqrt(spare)) if spare > 0 else np.nan)


def _rank(points: Array) -> int:
    return int(np.linalg.matrix_rank(points - points[0], rtol=_THINNEST))


def _misfit(placement: Affine, own: Array, target: Array) -> float:
    """With a handicap for a mirror: landmarks near one line fit either hand about as well."""
    squares = np.sum((placement(own) - target) ** 2) + _THINNEST**2 * np.var(target, axis=0).sum()
    return float(squares * (_MIRROR_GAIN if np.linalg.det(placement.matrix) < 0 else 1))


def _unwrapped(own: Array, on_part: Array, sign: int, circumference: float) -> Array:
    """Each landmark on the turn that keeps its distance from the first, as the sensor has it."""
    expected = on_part[0] + sign * (own - own[0])
    return np.asarray(expected + nearest_turn(on_part - expected, circumference))


def _rigid(own: Array, target: Array) -> Affine:
    """Procrustes' solution, of either hand."""
    left, _, right = np.linalg.svd((target - target.mean(axis=0)).T @ (own - own.mean(axis=0)))
    flip = np.append(np.ones(len(left) - 1), -1)
    hands = [_centred(matrix, own, target) for matrix in (left @ right, left * flip @ right)]
    return min(hands, key=lambda placement: _misfit(placement, own, target))


def _affine(own: Array, target: Array) -> Affine:
    matrix = np.linalg.lstsq(own - own.mean(axis=0), target - target.mean(axis=0))[0].T
    return _centred(matrix, own, target)


def _centred(matrix: Array, own: Array, target: Array) -> Affine:
    return Affine(matrix, target.mean(axis=0) - matrix @ own.mean(axis=0))
