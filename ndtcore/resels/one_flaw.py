"""The paper's way to an ROC from a single flaw (section 4).

The flaw's amplitude in each channel is taken to vary as its ring's noise does, about the value
that was recorded. The noise models stay as they were fitted.
"""

from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.resels.field import Field
from ndtcore.resels.local_model import semi_parametric
from ndtcore.resels.tally import tally
from ndtcore.stats.discrete_laws import Laws, joined
from ndtcore.stats.fisher_null import fisher_null


@dataclass(frozen=True)
class Imagined:
    """Flaws like the one seen. Arrays are (the channels that see it, flaws)."""

    channels: Array
    amplitude: Array
    surprise: Array
    laws: Laws

    def fused_score(self, rows: list[int]) -> Array:
        """-ln of the consensus p-value of some of the channels."""
        starts = np.array([0, self.surprise.shape[1]])
        return -fisher_null(self.laws.take(rows), self.surprise[rows], starts)


def imagine(field: Field, resel: int, rng: np.random.Generator, flaws: int = 2000) -> Imagined:
    ring = int(field.ring[resel])
    channels = np.flatnonzero(field.seen[:, ring])
    amplitudes, surprises, laws = [], [], []
    for channel in channels.tolist():
        model, recorded = semi_parametric(tally(field, channel)), field.amplitude[channel]
        noise = recorded[field.starts[ring] : field.starts[ring + 1]].astype(float)
        noise = np.delete(noise, resel - field.starts[ring])
        amplitudes.append(rng.choice(noise, flaws) - noise.mean() + recorded[resel])
        surprises.append(model.surprise_in(ring, amplitudes[-1]))
        laws.append(model.laws.take([ring]))
    return Imagined(channels, np.array(amplitudes), np.array(surprises), joined(laws))
