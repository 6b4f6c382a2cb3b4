"""Our noise model, which a flaw cannot contaminate.

Each ring is divided by its own trimmed mean, and judged against a pool of the rings that are
nearest in place and in spread. It is never in its own pool. The pool's tail is fitted only up to
a cut that its quantiles set, so an echo that spills into the pool counts for nothing above the
cut, and for one resel below it. A ring that is noisier than its pool is judged by itself.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, spatial, special

from ndtcore.arrays import Array, Mask
from ndtcore.resels.local_model import leave_one_out
from ndtcore.resels.tally import Tally
from ndtcore.stats.discrete_laws import Laws, joined
from ndtcore.stats.pareto import Pareto, fit_pareto

_POOL_RINGS, _POOL_RESELS, _MOST_POOL_RINGS = 34, 10_000, 300
_CELLS_PER_LOG_SPREAD = 40.0  # a spread 2.5% wider is as far away as the next ring
# A ring of n may be 1.2 + 4 / sqrt(n) times as wide as its pool.
_UNLIKE, _SPREAD_SCATTER = 1.2, 4.0
_TAIL_SHARE = 0.05
_CUT_SCORE = 4.0  # the cut is where lognormal noise has this normal score
_TAIL_BINS = 16
_GRID = np.linspace(-3, 4, 513)  # ln of the levelled amplitude
_GRID_STEP = _GRID[1] - _GRID[0]
_MOST_ATOMS, _DEEPEST_ATOM = 96, 7.0


@dataclass(frozen=True)
class _Pool:
    """For each ring: the survival function on _GRID, and the tail beyond `threshold`."""

    body: Array
    threshold: Array
    knee: Array
    pareto: Pareto

    def surprise(self, ring: Array, levelled: Array) -> Array:
        body = -np.log(_at(self.body, ring, levelled).clip(1e-300, 1))
        tail = self.knee[ring] + self.pareto.surprise(ring, levelled - self.threshold[ring])
        return np.where(levelled > self.threshold[ring], tail, np.where(body < 1e-9, 0, body))


def pooled(rows: Tally, cells: Array) -> tuple[Array, Laws]:
    """The surprise of each row of the tally, and each ring's law. `cells` places the rings."""
    seen = np.flatnonzero(rows.sizes)
    ring = np.searchsorted(seen, rows.ring)
    level = np.maximum(rows.band_mean(0.1, 0.9)[seen], rows.step / 2)
    spread = (rows.band_mean(0.5, 0.9) - rows.band_mean(0.1, 0.5))[seen] / level
    likeness = np.column_stack([cells[seen], _CELLS_PER_LOG_SPREAD * np.log(spread.clip(0) + 0.02)])
    counts = _survival_counts(ring, rows.value / level[ring], rows.step / level[ring], rows.count)
    flat, blank, ring_size = spread < 1e-6, level <= rows.step / 2, np.median(rows.sizes[seen])
    spreads, usual = np.column_stack([spread, _lower_spread(rows)[seen]]), np.zeros((len(seen), 2))
    # Blank rings, saturated rings and noisy rings say nothing of one another.
    for alike in (flat & blank, flat & ~blank, ~flat):
        if alike.any():
            pools = _neighbours(likeness[alike], ring_size)
            counts[alike] = pools @ counts[alike]
            usual[alike] = pools @ spreads[alike] / pools.sum(axis=1)[:, None]
    pool = _fit(counts)
    surprise, levels, coarse = _quantised(pool, ring, rows, level)
    sizes = np.ones(rows.rings, int)
    sizes[seen] = coarse.sum(axis=1)
    starts = np.append(0, np.cumsum(sizes))
    listed = np.zeros(starts[-1])
    listed[(starts[seen, None] + np.arange(_MOST_ATOMS))[coarse]] = levels[coarse]
    allowed = _UNLIKE + _SPREAD_SCATTER / np.sqrt(rows.sizes[seen])
    unlike = np.zeros(rows.rings, bool)
    unlike[seen] = ~flat & (spreads > allowed[:, None] * usual).all(axis=1)
    return _alone_where(unlike, rows, surprise, Laws(listed, starts, rows.sizes > 0))


def _lower_spread(rows: Tally) -> Array:
    """Wider noise shows in the lower half of a ring too, where even a broad flaw does not."""
    low, middle = rows.band_mean(0, 0.2), rows.band_mean(0.2, 0.4)
    return np.asarray((middle - low) / np.maximum(middle, rows.step / 2))


def _alone_where(unlike: Mask, rows: Tally, surprise: Array, laws: Laws) -> tuple[Array, Laws]:
    if not unlike.any():
        return surprise, laws
    own, own_laws = leave_one_out(rows)
    chosen = np.arange(rows.rings) + rows.rings * unlike
    return np.where(unlike[rows.ring], own, surprise), joined([laws, own_laws]).take(
        chosen.tolist()
    )


def _quantised(pool: _Pool, ring: Array, rows: Tally, level: Array) -> tuple[Array, Array, Array]:
    """The rows' surprises; each ring's attainable ones; and which of those its law lists.

    A recorded amplitude stands for anything from half a step under it. A ring with more levels
    than its law can list is taken as continuous.
    """
    each = np.arange(len(level))[:, None]
    offset = np.zeros(len(level))
    offset[ring] = rows.value - rows.step * np.rint(rows.value / rows.step)
    edges = offset[:, None] + rows.step * (np.arange(_MOST_ATOMS) - 0.5)
    levels = pool.surprise(each, edges / level[:, None])
    levels[:, 0] = 0
    is_coarse = levels[:, -1] > pool.knee
    listed = (levels <= _DEEPEST_ATOM) & is_coarse[:, None]
    listed[:, 0] = True
    count = np.rint(rows.value / rows.step).clip(0, _MOST_ATOMS - 1).astype(int)
    lowest = rows.value - is_coarse[ring] * rows.step / 2
    beyond = pool.surprise(ring, lowest / level[ring])
    on_list = listed[ring, count] & is_coarse[ring] & (count < _MOST_ATOMS - 1)
    return np.where(on_list, levels[ring, count], beyond), levels, listed


def _place(levelled: Array) -> Array:
    """On _GRID, as an index with a fraction."""
    place = (np.log(levelled.clip(1e-30)) - _GRID[0]) / _GRID_STEP
    return np.asarray(place.clip(0, len(_GRID) - 1.001))


def _at(table: Array, ring: Array, levelled: Array) -> Array:
    share, index = np.modf(_place(levelled))
    left = index.astype(int)
    return np.asarray((1 - share) * table[ring, left] + share * table[ring, left + 1])


def _survival_counts(ring: Array, levelled: Array, step: Array, count: Array) -> Array:
    """Each ring's resels above each point of _GRID, each spread over its quantisation step."""
    low = _place(levelled - step / 2)
    high = np.maximum(_place(levelled + step / 2), low + 1)
    width, rings = len(_GRID) + 1, ring[-1] + 1
    bends = np.zeros(rings * width)
    for place, slope in ((low, count / (high - low)), (high, -count / (high - low))):
        share, index = np.modf(place)
        cell = ring * width + index.astype(int)
        np.add.at(bends, cell, slope * (1 - share))
        np.add.at(bends, cell + 1, slope * share)
    between = np.cumsum(bends.reshape(rings, width), axis=1)[:, :-1].clip(0)
    return np.cumsum(between[:, ::-1], axis=1)[:, ::-1]


def _neighbours(likeness: Array, ring_size: float) -> sparse.csr_array:
    """Row i marks the pool of ring i. A ring that is alone has only itself."""
    rings = len(likeness)
    if rings == 1:
        return sparse.csr_array(np.ones((1, 1)))
    wanted = min(int(np.clip(_POOL_RESELS / ring_size, _POOL_RINGS, _MOST_POOL_RINGS)), rings - 1)
    # Rounded, so that rounding error in the amplitudes cannot decide between equal distances.
    points = np.round(likeness, 2)
    nearest = spatial.KDTree(points).query(points, wanted + 1)[1][:, 1:]
    starts = wanted * np.arange(rings + 1)
    return sparse.csr_array((np.ones(nearest.size), nearest.ravel(), starts), (rings, rings))


def _quantile(survival: Array, share: float) -> Array:
    """ln of the levelled amplitude that this share of each pool exceeds."""
    each, left = np.arange(len(survival)), (survival[:, 1:-1] > share).sum(axis=1)
    here, after = survival[each, left], survival[each, left + 1]
    fraction = (here - share) / np.maximum(here - after, 1e-12)
    return np.asarray(_GRID[left] + _GRID_STEP * fraction.clip(0, 1))


def _fit(counts: Array) -> _Pool:
    """The pool is truncated at the cut. The noise that this loses is put back as censored
    weight: first that of lognormal noise, and then that which the first fit expects.
    """
    survival, each = counts / counts[:, :1], np.arange(len(counts))
    median, start = _quantile(survival, 0.5), _quantile(survival, _TAIL_SHARE)
    slope = np.maximum(start - median, _GRID_STEP) / -special.ndtri(_TAIL_SHARE)
    threshold, cut = np.exp(start), np.exp(median + slope * _CUT_SCORE)
    edges = (cut - threshold)[:, None] * np.linspace(0, 1, _TAIL_BINS + 1) ** 2
    above = _at(survival, each[:, None], threshold[:, None] + edges)
    excess = np.column_stack([(edges[:, 1:] + edges[:, :-1]) / 2, edges[:, -1]])
    weight = -np.diff(above, axis=1, append=above[:, -1:]).clip(max=0)
    kept, lost = weight.sum(axis=1), np.full(len(counts), special.ndtr(-_CUT_SCORE))
    for _ in range(2):
        sample = np.repeat(each, _TAIL_BINS + 1)
        pareto = fit_pareto(sample, excess.ravel(), weight.ravel(), lost, least_shape=0)
        lost = kept / np.expm1(pareto.surprise(each, edges[:, -1]).clip(1, 700))
    shift = lost - above[:, -1]
    body = (survival + shift[:, None]) / (1 + shift[:, None])
    knee = -np.log(((kept + lost) / (1 + shift)).clip(1 / counts[:, 0]))
    return _Pool(body, threshold, knee, pareto)
