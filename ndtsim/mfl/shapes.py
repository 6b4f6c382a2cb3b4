"""Outlines of metal loss. Each starts at x = 0.

The sizes in the paper's Table 2 are whole samples wide and whole twentieths of an inch deep. Its
240 defects are taken to fill that grid, and random defects have the same range of sizes.
"""

from collections.abc import Callable

import numpy as np

from ndtcore.arrays import Array
from ndtcore.mfl.dipole import Outline

INCH = 0.0254
SPACING = 0.2 * INCH
WIDTHS = np.arange(3, 19)  # in samples
DEPTHS = np.arange(3, 18)  # in twentieths of an inch
_CORRELATION_LENGTH, _ROUGHNESS = 0.01, 0.4  # of the logarithm of an irregular depth


def slot(width: float, depth: float) -> Outline:
    return Outline(np.array([0, 0, width, width]), np.array([0, depth, depth, 0]))


def grid_slot(width: int, depth: int) -> Outline:
    """One of the paper's 240, by its entries in WIDTHS and DEPTHS."""
    return slot(width * SPACING, depth * INCH / 20)


def _width(rng: np.random.Generator) -> float:
    return float(rng.uniform(WIDTHS[0], WIDTHS[-1]) * SPACING)


def _depth(rng: np.random.Generator) -> float:
    return float(rng.uniform(DEPTHS[0], DEPTHS[-1]) * INCH / 20)


def _whole_slot(rng: np.random.Generator) -> Outline:
    return slot(rng.choice(WIDTHS) * SPACING, _depth(rng))


def _any_slot(rng: np.random.Generator) -> Outline:
    return slot(_width(rng), _depth(rng))


def _sloped(rng: np.random.Generator) -> Outline:
    """Each face takes 10 to 45% of the width."""
    left, right = rng.uniform(0.1, 0.45, 2)
    x = _width(rng) * np.array([0, left, 1 - right, 1])
    return Outline(x, _depth(rng) * np.array([0, 1, 1, 0]))


def _pitted(rng: np.random.Generator) -> Outline:
    """Two to four parabolic pits in a row, each overlapping the next."""
    x, count = _corners(rng), rng.integers(2, 5)
    radii = rng.uniform(0.5, 1, count)
    centres = np.cumsum(np.r_[radii[0], 0.8 * (radii[:-1] + radii[1:])])
    along = x[:, None] / x[-1] * (centres[-1] + radii[-1])
    pits = rng.uniform(0.3, 1, count) * (1 - ((along - centres) / radii) ** 2)
    return _scaled(rng, x, pits.max(axis=1))


def _irregular(rng: np.random.Generator) -> Outline:
    """A log-normal floor under a rounded envelope."""
    x = _corners(rng)
    blur = np.exp(-(((x[:, None] - x) / _CORRELATION_LENGTH) ** 2))
    rough = blur @ rng.standard_normal(len(x)) / np.linalg.norm(blur, axis=1)
    envelope = np.sqrt(np.abs(np.sin(np.pi * x / x[-1])))
    return _scaled(rng, x, envelope * np.exp(_ROUGHNESS * rough))


def _corners(rng: np.random.Generator) -> Array:
    width = _width(rng)
    return np.linspace(0, width, int(2 * width / SPACING) + 2)


def _scaled(rng: np.random.Generator, x: Array, floor: Array) -> Outline:
    return Outline(x, np.r_[0, floor[1:-1], 0] * _depth(rng) / floor.max())


def _groove(rng: np.random.Generator) -> Outline:
    """Sizes round those of the paper's Table 3."""
    return slot(rng.integers(1, 7) * 1e-4, rng.uniform(2e-3, 8e-3))


SHAPES: dict[str, Callable[[np.random.Generator], Outline]] = {
    "slots": _whole_slot,
    "off_grid_slots": _any_slot,
    "sloped": _sloped,
    "pitted": _pitted,
    "irregular": _irregular,
    "grooves": _groove,
}
ON_GRID = {"slots", "grooves"}  # their faces lie midway between samples
