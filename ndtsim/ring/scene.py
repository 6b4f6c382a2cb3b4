"""What each sensor meets on one ring: grooves, marks of its own, shared marks and noise levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage, special

from ndtcore.arrays import Array
from ndtsim.ring.settings import (
    DEPTHS,
    GROOVE_LENGTH,
    MODALITIES,
    SHARED,
    Clutter,
    Modality,
    Ring,
)

_RESPONSE_SPREAD = 0.2  # of ln SNR, between grooves of one depth
_SHARED_CHANCE = 2 / 3  # that a given sensor sees a shared mark
_LEVEL_CELL = 1e-3
_LEVEL_BLUR = 3  # cells
_TENTH_WIDTH = 2 * np.sqrt(2 * np.log(10))  # of a Gaussian, in standard deviations


@dataclass(frozen=True)
class Marks:
    """Straight lines, each with a centre (x, y), an extent along y, a slope dx/dy and an SNR."""

    centre: Array
    extent: Array
    slope: Array
    snr: Array


@dataclass(frozen=True)
class View:
    """`level` is the local noise level on a coarse grid (y, x), with a mean square of 1."""

    modality: Modality
    marks: Marks
    level: Array


@dataclass(frozen=True)
class Scene:
    ring: Ring
    grooves: Array
    depths: Array
    views: tuple[View, ...]
    registration_error: float


def draw_scene(
    rng: np.random.Generator,
    ring: Ring = Ring(),  # noqa: B008 (frozen)
    *,
    depths: Array = DEPTHS,
    registration_error: float = 0.2e-3,
    dropout: float = 0.0,
    shared: float = SHARED.count,
    faint: Mapping[str, Mapping[int, float]] | None = None,
) -> Scene:
    """With the chance `dropout`, one sensor, picked at random, is blind to a groove.

    `faint` scales a sensor's response to given grooves, which are numbered from 1.
    """
    count = len(depths)
    grooves = _groove_centres(rng, ring, count)
    blind = np.where(rng.random(count) < dropout, rng.integers(len(MODALITIES), size=count), -1)
    common = _draw_clutter(rng, ring, replace(SHARED, count=shared))
    views = []
    for number, modality in enumerate(MODALITIES):
        snr = modality.snr(depths) * rng.lognormal(0, _RESPONSE_SPREAD, count) * (blind != number)
        for groove, factor in (faint or {}).get(modality.name, {}).items():
            snr[groove - 1 : groove] *= factor
        seen = rng.random(len(common.snr)) < _SHARED_CHANCE
        marks = _joined(
            [
                Marks(grooves, np.full(count, GROOVE_LENGTH), np.zeros(count), snr),
                replace(common, snr=common.snr * seen),
                *(_draw_clutter(rng, ring, clutter) for clutter in modality.clutter),
            ]
        )
        marks = replace(marks, centre=misplaced(rng, marks.centre, registration_error))
        views.append(View(modality, marks, _draw_level(rng, ring, modality.unevenness)))
    return Scene(ring, grooves, depths, tuple(views), registration_error)


def misplaced(rng: np.random.Generator, points: Array, mean_error: float) -> Array:
    """Gaussian offsets, whose lengths have the given mean."""
    return points + rng.normal(0, mean_error / np.sqrt(np.pi / 2), points.shape)


def _groove_centres(rng: np.random.Generator, ring: Ring, count: int) -> Array:
    """Two regular rows (Fig. 4). Each groove falls anywhere within a pixel."""
    per_row = max(1, -(-count // 2))
    row, place = np.divmod(np.arange(count), per_row)
    regular = np.column_stack([(place + 0.5) / per_row, 0.3 + 0.4 * row]) * ring.size
    return np.asarray(regular + rng.uniform(-0.5e-3, 0.5e-3, (count, 2)))


def _draw_clutter(rng: np.random.Generator, ring: Ring, clutter: Clutter) -> Marks:
    count = rng.poisson(clutter.count * ring.size.prod() / Ring().size.prod())
    return Marks(
        rng.random((count, 2)) * ring.size,
        rng.uniform(*clutter.extent, count),
        rng.uniform(*clutter.slope, count) * rng.choice([-1, 1], count),
        clutter.snr * rng.lognormal(0, clutter.spread, count),
    )


def _joined(parts: Sequence[Marks]) -> Marks:
    return Marks(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def _draw_level(rng: np.random.Generator, ring: Ring, unevenness: float) -> Array:
    if not unevenness:
        return np.ones((1, 1))
    shape = np.ceil(ring.size[::-1] / _LEVEL_CELL).astype(int)
    field = ndimage.gaussian_filter(rng.standard_normal(shape), _LEVEL_BLUR, mode="wrap")
    level = np.exp(unevenness * field / field.std())
    return np.asarray(level / np.sqrt(np.mean(level**2)))


def level_at(view: View, ring: Ring, rows: Array, columns: Array) -> Array:
    (width, height), (cells_y, cells_x) = view.modality.pixels(ring), view.level.shape
    return np.asarray(view.level[rows * cells_y // height, columns % width * cells_x // width])


@dataclass(frozen=True)
class Crossings:
    """A window of pixels wherever a scan line crosses a mark.

    `row` and `snr` are (crossings, 1). `column`, which is not wrapped, and `offset` from the
    mark in metres, are (crossings, window).
    """

    row: Array
    column: Array
    offset: Array
    snr: Array


def crossings(view: View, ring: Ring, half_window: float) -> Crossings:
    modality, marks = view.modality, view.marks
    pitch_x, pitch_y = modality.pitch_on(ring)
    reach = np.ceil((marks.extent / 2 + 3 * modality.end_blur) / pitch_y).astype(int)
    mark = np.repeat(np.arange(len(reach)), 2 * reach + 1)
    middle = np.cumsum(2 * reach + 1) - reach - 1
    row = (marks.centre[mark, 1] // pitch_y).astype(int) + np.arange(len(mark)) - middle[mark]
    kept = (row >= 0) & (row < modality.pixels(ring)[1])
    mark, row = mark[kept], row[kept]
    along = (row + 0.5) * pitch_y - marks.centre[mark, 1]
    snr = marks.snr[mark] * _blurred_box(along, marks.extent[mark], modality.end_blur)
    x = (marks.centre[mark, 0] + marks.slope[mark] * along)[:, None]
    half = int(half_window / pitch_x) + 2
    column = (x // pitch_x).astype(int) + np.arange(-half, half + 1)
    return Crossings(row[:, None], column, (column + 0.5) * pitch_x - x, snr[:, None])


def bump(offset: Array, modality: Modality) -> Array:
    """An indication across a mark, averaged over each pixel; 1 when it is centred on one."""
    pitch, sigma = modality.pitch[0], modality.width / _TENTH_WIDTH
    return np.asarray(_blurred_box(offset, pitch, sigma) / _blurred_box(np.zeros(1), pitch, sigma))


def _blurred_box(offset: Array, length: Array | float, sigma: float) -> Array:
    upper, lower = (offset + length / 2) / sigma, (offset - length / 2) / sigma
    return np.asarray(special.ndtr(upper) - special.ndtr(lower))
