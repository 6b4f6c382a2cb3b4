"""The paper's local empirical noise (LEN) model, which each ring fits to itself (section 3c).

A p-value is P(X >= x). The text has 1 - c.d.f., but its example, 1/278 at a ring's highest
amplitude, needs the tie.
"""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array, Mask
from ndtcore.resels.tally import Tally
from ndtcore.stats.discrete_laws import Laws
from ndtcore.stats.pareto import Pareto, fit_pareto

TAIL_SHARE = 0.05
LEAST_SHAPE = -0.5  # below this the fitted tail ends at the ring's highest resel, whose p is 0
_LEAST_TAIL = 3


@dataclass(frozen=True)
class LocalModel:
    """Discrete up to each ring's `threshold`, which is infinite if it has no tail."""

    tally: Tally
    threshold: Array
    tail_count: Array
    pareto: Pareto

    @property
    def knee(self) -> Array:
        """The surprise at which the tail starts."""
        return np.asarray(np.log(self.tally.sizes.clip(1) / self.tail_count.clip(1)))

    @property
    def in_tail(self) -> Mask:
        return np.asarray(self.tally.value > self.threshold[self.tally.ring])

    @property
    def ranks(self) -> Array:
        return np.asarray(np.log(self.tally.sizes[self.tally.ring] / self.tally.from_here))

    def tail_surprise(self, ring: Array, amplitude: Array) -> Array:
        """Eq. 3.1, scaled to meet the discrete part."""
        excess = amplitude - self.threshold[ring]
        return np.asarray(self.knee[ring] + self.pareto.surprise(ring, excess))

    @property
    def surprise(self) -> Array:
        """-ln p of each row of the tally."""
        rows = self.tally
        return np.where(self.in_tail, self.tail_surprise(rows.ring, rows.value), self.ranks)

    def surprise_in(self, ring: int, amplitude: Array) -> Array:
        """-ln p of any amplitudes in one ring."""
        rows = self.tally.ring == ring
        row = np.searchsorted(self.tally.value[rows], amplitude).clip(max=rows.sum() - 1)
        tail = self.tail_surprise(np.full(amplitude.shape, ring), amplitude)
        return np.where(amplitude > self.threshold[ring], tail, self.ranks[rows][row])

    @property
    def laws(self) -> Laws:
        """The body's ranks and then the knee, which is the rank of the first row of the tail."""
        rows, unseen = self.tally, np.flatnonzero(self.tally.sizes == 0)
        kept = rows.from_here >= self.tail_count[rows.ring]
        levels = np.insert(self.ranks[kept], np.searchsorted(rows.ring[kept], unseen), 0)
        sizes = rows.total(kept).clip(1).astype(int)
        return Laws(levels, np.append(0, np.cumsum(sizes)), self.tail_count > 0)


def semi_parametric(
    rows: Tally, *, tail_share: float = TAIL_SHARE, least_shape: float = LEAST_SHAPE
) -> LocalModel:
    """The tail is the fewest amplitudes that hold `tail_share` of a ring and three resels.

    It starts midway between the lowest of them and the amplitude before.
    """
    wanted = np.maximum(tail_share * rows.sizes, _LEAST_TAIL if tail_share else np.inf)[rows.ring]
    reaches = (rows.from_here >= wanted) & (rows.from_here - rows.count < wanted)
    first = np.flatnonzero(reaches & (rows.from_here < rows.sizes[rows.ring]))
    threshold, count = np.full(rows.rings, np.inf), np.zeros(rows.rings)
    threshold[rows.ring[first]] = (rows.value[first] + rows.value[first - 1]) / 2
    count[rows.ring[first]] = rows.from_here[first]
    excess = rows.value - threshold[rows.ring]
    tail = rows.ring[excess > 0], excess[excess > 0], rows.count[excess > 0]
    pareto = fit_pareto(*tail, np.zeros(rows.rings), least_shape=least_shape)
    return LocalModel(rows, threshold, count, pareto)


def discrete(rows: Tally) -> LocalModel:
    """Ranks alone: exactly calibrated, but never under 1 / the ring's size."""
    return semi_parametric(rows, tail_share=0)


def leave_one_out(rows: Tally) -> tuple[Array, Laws]:
    """Ours: an exponential tail, fitted to the ring's other resels, its scale integrated out.

    Returns the surprise of each row, and the laws.
    """
    model = semi_parametric(rows)
    excess = np.where(model.in_tail, rows.value - model.threshold[rows.ring], 0)
    others = np.maximum(rows.total(rows.count * excess)[rows.ring] - excess, rows.step)
    beyond = (model.tail_count[rows.ring] - 1) * np.log1p(excess / others)
    return np.where(model.in_tail, model.knee[rows.ring] + beyond, model.ranks), model.laws
