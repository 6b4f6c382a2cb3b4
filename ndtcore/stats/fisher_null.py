"""Fisher's test for discrete p-values, with its null distribution by exact convolution.

Each surprise is rounded down to a lattice, in the laws and in the observations alike. The null
of the rounded sum is then exact, ties and all. Every term is positive, so relative accuracy holds
far into the tail, where an FFT would leave only rounding error.

`surprise` is (tests, cases). Cases starts[g] to starts[g + 1] form group g, in which test t has
the law t * groups + g.
"""

import math

import numpy as np
from numba import njit

from ndtcore.arrays import Array
from ndtcore.stats.combination import fisher
from ndtcore.stats.discrete_laws import Laws
from ndtcore.threads import threaded

STEP = 0.002
_HORIZON = 80.0  # how far the lattice reaches beyond the sum of the laws' last levels
_DEEPEST = 600.0  # and at most, short of underflow
_GROUPS_PER_TASK = 64


def fisher_null(laws: Laws, surprise: Array, starts: Array, *, step: float = STEP) -> Array:
    """ln of the chance of each case's sum, or more, if its tests are independent."""
    cells = sum(np.floor(row / step) for row in surprise)
    return _log_tail(laws, np.asarray(cells), starts, step)


def fisher_bounds(
    laws: Laws, total: Array, starts: Array, *, step: float = STEP
) -> tuple[Array, Array]:
    """Bounds on ln P(sum >= total) for the unrounded sum: each test loses under a step."""
    cells, tests = np.ceil(total / step), len(laws) // (len(starts) - 1)
    return _log_tail(laws, cells, starts, step), _log_tail(laws, cells - tests, starts, step)


def _log_tail(laws: Laws, cells: Array, starts: Array, step: float) -> Array:
    groups, sizes = len(starts) - 1, np.diff(starts)
    knees = laws.levels[laws.starts[1:] - 1].reshape(-1, groups).sum(axis=0)
    reach = np.repeat(np.floor(np.minimum(knees + _HORIZON, _DEEPEST) / step), sizes)
    near, tail = cells.clip(0, reach).astype(np.int64), np.empty(len(cells))
    tasks = np.array_split(np.arange(groups), -(-groups // _GROUPS_PER_TASK))
    arrays = laws.levels, laws.starts, laws.continuous, near, starts.astype(np.int64), step
    list(threaded(lambda task: _convolve(*arrays, task, tail), tasks))
    with np.errstate(divide="ignore"):
        log_tail = np.log(np.minimum(tail, 1))
    if (far := cells > reach).any():  # under 1e-20 or so, where the sum falls as a gamma does
        tails = np.repeat(laws.continuous.reshape(-1, groups).sum(axis=0), sizes)[far]
        log_tail[far] += fisher(cells[far] * step, tails) - fisher(reach[far] * step, tails)
    return np.asarray(log_tail)


@njit(cache=True, nogil=True, error_model="numpy")
def _convolve(
    levels: Array,
    law_starts: Array,
    continuous: Array,
    cells: Array,
    starts: Array,
    step: float,
    task: Array,
    tail: Array,
) -> None:
    """The survival function is kept behind a run of ones, which is its value below zero."""
    groups = len(starts) - 1
    for group in task:
        length, pad = 1, 1
        for case in range(starts[group], starts[group + 1]):
            length = max(length, cells[case] + 1)
        for law in range(group, len(continuous), groups):
            pad = max(pad, math.floor(levels[law_starts[law + 1] - 1] / step) + 2)
        old, new = np.ones(pad + length), np.ones(pad + length)
        old[pad + 1 :] = 0
        for law in range(group, len(continuous), groups):
            own = levels[law_starts[law] : law_starts[law + 1]]
            if len(own) > 1 or continuous[law]:
                _add_test(old, new[pad:], own, continuous[law], step)
                old, new = new, old
        for case in range(starts[group], starts[group + 1]):
            tail[case] = old[pad + cells[case]]


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
def _add_test(old: Array, new: Array, levels: Array, continuous: bool, step: float) -> None:
    pad, knee = len(old) - len(new), math.floor(levels[-1] / step)
    beyond = math.exp(-(knee + 1) * step) if continuous else 0.0
    # Beyond the knee the law is geometric, and its convolution is a one-term recursion.
    ratio, running, source = math.exp(-step), beyond, old[pad - knee - 1 :]
    gain = beyond * (1 - ratio)
    for cell in range(len(new)):
        running = ratio * running + gain * source[cell]
        new[cell] = running

    shifts, masses = np.zeros(len(levels) + 3, np.int64), np.zeros(len(levels) + 3)
    last = 0
    for atom in range(len(levels)):
        shift = math.floor(levels[atom] / step)
        last += shift > shifts[last]
        above = math.exp(-levels[atom + 1]) if atom + 1 < len(levels) else beyond
        shifts[last] = shift
        masses[last] += math.exp(-levels[atom]) - above
    for atom in range(0, last + 1, 4):  # four at a time, to spare loads and stores
        a, b = old[pad - shifts[atom] :], old[pad - shifts[atom + 1] :]
        c, d = old[pad - shifts[atom + 2] :], old[pad - shifts[atom + 3] :]
        p, q, r, s = masses[atom], masses[atom + 1], masses[atom + 2], masses[atom + 3]
        for cell in range(len(new)):
            new[cell] += p * a[cell] + q * b[cell] + r * c[cell] + s * d[cell]
