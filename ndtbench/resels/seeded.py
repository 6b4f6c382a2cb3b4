"""The paper's section 4b, on a simulated disc with five inclusions."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import spatial

from ndtbench.layout import specimen_folder
from ndtbench.specimen_store import read_specimens
from ndtcore.arrays import Array, Mask
from ndtcore.resels.field import Field, field_of
from ndtcore.resels.fusion import Fused, fuse
from ndtcore.resels.one_flaw import imagine

THRESHOLD_COUNTS = 64
_NEAR, _CLEAR = 7.5e-3, 15e-3


@dataclass(frozen=True)
class Disc:
    """`known` is each inclusion's most severe resel, and `clear` marks those far from all."""

    field: Field
    names: Array
    fused: Fused
    known: list[int]
    clear: Mask


@dataclass(frozen=True)
class Scores:
    """Of the imagined flaws, and of the clear resels that the detector sees."""

    flaws: Array
    noise: Array

    @property
    def alarms(self) -> int:
        """At a POD of 0.9."""
        return int((self.noise >= np.quantile(self.flaws, 0.1, method="lower")).sum())

    @property
    def pfa(self) -> float:
        """With no alarm, the least that these data could show."""
        return max(self.alarms, 1) / len(self.noise)


@cache
def disc_in(folder: Path) -> Disc:
    specimen = read_specimens(specimen_folder(folder, "default")).specimens[0]
    field = field_of(specimen.data)
    fused = fuse(field, model="pareto", dependent=False)
    distance = spatial.distance.cdist([flaw.position for flaw in specimen.flaws], field.position)
    known = np.where(distance < _NEAR, fused.log_p, np.inf).argmin(axis=1)
    return Disc(field, specimen.data["names"], fused, list(known), distance.min(axis=0) > _CLEAR)


@cache
def scores_of(folder: Path, indication: int) -> dict[str, Scores]:
    """By detector. The channels' own LEN detectors follow the DFDs and ATDs."""
    disc = disc_in(folder)
    field, resel = disc.field, disc.known[indication - 1]
    flaws, seen = (
        imagine(field, resel, np.random.default_rng(indication)),
        field.seen[:, field.ring],
    )
    weakest = np.argsort(field.amplitude[flaws.channels, resel], kind="stable")[:2].tolist()
    pair = field.only(flaws.channels[weakest].tolist())
    by_pair = disc.clear & seen[flaws.channels[weakest]].any(axis=0)
    all_rows = list(range(len(flaws.channels)))
    scores = {
        "DFD": Scores(flaws.fused_score(all_rows), -disc.fused.log_p[disc.clear]),
        "DFD, two weakest": Scores(
            flaws.fused_score(weakest), -fuse(pair, model="pareto", dependent=False).log_p[by_pair]
        ),
        "ATD": Scores(flaws.amplitude.max(axis=0), field.amplitude.max(axis=0)[disc.clear]),
        "ATD, two weakest": Scores(
            flaws.amplitude[weakest].max(axis=0), pair.amplitude.max(axis=0)[by_pair]
        ),
    }
    for channel, surprise in zip(flaws.channels, flaws.surprise, strict=True):
        noise = disc.fused.evidence.surprise[channel, disc.clear & seen[channel]]
        scores[f"LEN {disc.names[channel]}"] = Scores(surprise, noise)
    return scores
