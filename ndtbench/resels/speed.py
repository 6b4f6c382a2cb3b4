"""The speed of the null distribution, the tail fit and the reduction of voxels to resels."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ndtbench.resels.sources import flaw_free
from ndtbench.timing import Timing, seconds
from ndtcore.arrays import Array
from ndtcore.io.volumes import Placement, in_memory
from ndtcore.resels.association import associate
from ndtcore.resels.field import Field
from ndtcore.resels.fusion import evidence
from ndtcore.resels.local_model import semi_parametric
from ndtcore.resels.maxima import resel_maxima, section_of
from ndtcore.resels.tally import tally
from ndtcore.stats.fisher_null import fisher_null
from ndtcore.stats.fisher_sampling import sampled_null
from ndtcore.threads import thread_count


def null_distribution(rng: np.random.Generator, scale: str) -> Iterator[Timing]:
    for rows in (1,) if scale == "smoke" else (12, 1):
        yield _null(rng, flaw_free(rng, rows, 80))
    yield _tail_fit(flaw_free(rng, 1, 20 if scale == "smoke" else 80))
    for depths in (40,) if scale == "smoke" else (800, 40):
        yield from _reduction(rng, depths)


def _null(rng: np.random.Generator, field: Field) -> Timing:
    """The peer shares one set of draws among all rings, and is some ten times less accurate."""
    found = evidence(field, "pareto")
    inputs = found.laws, found.surprise, field.starts
    size = f"{len(field.cells)} rings, 6 channels, {thread_count()} threads"
    theirs = seconds(partial(sampled_null, *inputs, rng), repeats=2)
    peer = "importance sampling in NumPy, 16384 draws"
    return Timing("fisher_null", size, peer, seconds(partial(fisher_null, *inputs)), theirs)


def _tail_fit(field: Field) -> Timing:
    from scipy.stats import genpareto

    rows = tally(field, 0)
    rings = np.split(field.amplitude[0], field.starts[1:-1])
    tails = [a[a > u] - u for a, u in zip(rings, semi_parametric(rows).threshold, strict=True)]
    theirs = seconds(lambda: [genpareto.fit(tail, floc=0) for tail in tails], repeats=1)
    ours = seconds(partial(semi_parametric, rows))
    return Timing("pareto_tails", f"{len(rings)} rings", "scipy.stats.genpareto", ours, theirs)


def _reduction(rng: np.random.Generator, depths: int) -> Iterator[Timing]:
    """On the one grid that NumPy can reduce by reshaping: planes, in whole blocks."""
    voxels = rng.integers(256, size=(depths, 200, 800), dtype=np.uint8)
    volume = in_memory("noise", voxels, Placement(np.zeros(2), np.eye(2), 1.0))

    def reshaped() -> Array:
        lines = voxels.reshape(-1, 8, 50, 4, 800).max(axis=(1, 3))
        return np.asarray(np.maximum.reduceat(lines, np.arange(0, 800, 4), axis=2))

    size, theirs = np.array([8, 4, 4]), seconds(reshaped)
    section = section_of([volume], size[:2], np.full(2, -0.5))
    starts = 200 * np.arange(len(section.cells) + 1)
    tasks: dict[str, Callable[[], object]] = {
        "resel_maxima": partial(resel_maxima, [volume], section, starts),
        "resel_association": partial(associate, [volume], size, "planes"),
    }
    for task, ours in tasks.items():
        yield Timing(task, f"{voxels.size} voxels", "numpy.max", seconds(ours), theirs)
