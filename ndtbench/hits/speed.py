"""The three densities of a ring on the paper's grid, beside KDEpy and a sparse product."""

from collections.abc import Callable, Iterator

import numpy as np

from ndtbench.hits import peers
from ndtbench.hits.ring_source import drawn_survey, scene_of
from ndtbench.timing import Timing, seconds
from ndtcore.arrays import Array
from ndtcore.hits.density import hit_density
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.lattice import lattice_for
from ndtcore.hits.survey import Survey
from ndtcore.threads import thread_count


def densities(rng: np.random.Generator, scale: str) -> Iterator[Timing]:
    rings = {"a small ring": (20, 20)} | ({} if scale == "smoke" else {"the whole ring": (215, 73)})
    for name, (diameter, length) in rings.items():
        scene = scene_of(rng, diameter_mm=diameter, length_mm=length)
        yield from _timings(name, drawn_survey(rng, scene))


def _timings(name: str, survey: Survey) -> Iterator[Timing]:
    """Each side starts from positions and weights, and makes three dense images of float64."""
    kernel = Kernel()
    lattice, sensors = lattice_for(survey, kernel), survey.sensors
    size = (
        f"{name}, {lattice.counts[0]} x {lattice.counts[1]} points, "
        f"{sum(len(s.weight) for s in sensors)} hits, {thread_count()} threads"
    )

    def index(position: Array) -> Array:
        centre = lattice.placement.inverse(position)
        centre[:, 0] %= lattice.counts[0]
        return centre

    def with_peer(peer: Callable[..., Array]) -> list[Array]:
        return [
            peer(
                index(sensor.position),
                sensor.weight * kernel.normalisation(sensor, survey.uncertainty),
                kernel.half_widths(sensor, survey.uncertainty) / lattice.steps,
                lattice.counts,
            )
            for sensor in sensors
        ]

    ours = seconds(lambda: [hit_density(s, survey, kernel, lattice) for s in sensors], repeats=7)
    exact = seconds(lambda: with_peer(peers.sparse_product), repeats=7)
    yield Timing("hit_density", size, "scipy.sparse product", ours, exact)
    binned = seconds(lambda: with_peer(peers.kdepy), repeats=2)
    yield Timing("hit_density", size, "KDEpy FFTKDE", ours, binned)
