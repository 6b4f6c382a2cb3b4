"""Our kernels on a ring at the paper's grid, beside KDEpy, scipy.sparse and NumPy."""

from collections.abc import Callable, Iterator

import numpy as np

from ndtbench.hits import peers
from ndtbench.hits.sources import drawn_survey, scene_of
from ndtbench.timing import Timing, has_peer, seconds
from ndtcore.arrays import Array
from ndtcore.hits.density import cloud_of, hit_density, slab_densities
from ndtcore.hits.evidence import count_densities, fit_nulls
from ndtcore.hits.fusion import Settings, fuse
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.lattice import Lattice, lattice_for
from ndtcore.hits.rules import RULES, apply_rule
from ndtcore.hits.shifts import shift_shares, shifted
from ndtcore.hits.survey import Survey
from ndtcore.threads import thread_count

_KERNEL = Kernel()


def timings(rng: np.random.Generator, scale: str) -> Iterator[Timing]:
    rings = {"a small ring": (20, 20)} | ({} if scale == "smoke" else {"the whole ring": (215, 73)})
    for name, (diameter, length) in rings.items():
        survey = drawn_survey(rng, scene_of(rng, diameter_mm=diameter, length_mm=length))
        lattice = lattice_for(survey, _KERNEL)
        yield from _densities(name, survey, lattice)
    yield from _slab_kernels(survey, lattice)


def _densities(name: str, survey: Survey, lattice: Lattice) -> Iterator[Timing]:
    """Each side starts from positions and weights. A density is a dense image of float64."""
    sensors = survey.sensors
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
                sensor.weight * _KERNEL.normalisation(sensor, survey.uncertainty),
                _KERNEL.half_widths(sensor, survey.uncertainty) / lattice.steps,
                lattice.counts,
            )
            for sensor in sensors
        ]

    ours = seconds(lambda: [hit_density(s, survey, _KERNEL, lattice) for s in sensors], repeats=7)
    exact = seconds(lambda: with_peer(peers.sparse_product), repeats=7)
    yield Timing("hit_density", size, "scipy.sparse product", ours, exact)
    if has_peer("KDEpy"):
        binned = seconds(lambda: with_peer(peers.kdepy), repeats=2)
        yield Timing("hit_density", size, "KDEpy FFTKDE", ours, binned)
    ours = seconds(lambda: fuse(survey, Settings("product", _KERNEL, unscanned="zero")))
    dense = seconds(lambda: peers.product_modes(with_peer(peers.sparse_product)))
    yield Timing("hit_fusion", size, "scipy.sparse product and NumPy", ours, dense)


def _slab_kernels(survey: Survey, lattice: Lattice) -> Iterator[Timing]:
    """The steps that follow the densities, on one slab."""
    clouds = [cloud_of(sensor, survey, _KERNEL, lattice) for sensor in survey.sensors]
    images, null = slab_densities(clouds, lattice.slabs()[0]), fit_nulls(clouds)[0]
    flat, shares = images.reshape(len(images), -1), shift_shares(40, len(images))[7]
    races: dict[tuple[str, str], tuple[Callable[[], object], Callable[[], object]]] = {
        ("hit_counts", "numpy.histogram"): (
            lambda: count_densities(flat, np.ones(len(flat))),
            lambda: peers.histograms(flat),
        ),
        ("hit_evidence", "numpy.interp"): (
            lambda: null.convert(flat[0].copy()),
            lambda: peers.interpolated(flat[0].copy(), null.step, null.evidence),
        ),
        ("hit_shift", "numpy.roll"): (
            lambda: shifted(images, shares),
            lambda: peers.rolled(images, shares),
        ),
        ("hit_rule", "numpy.sort"): (
            lambda: apply_rule(RULES["median"], flat),
            lambda: np.sort(flat, axis=0)[1],
        ),
    }
    size = f"{len(flat)} sensors, {flat.shape[1]} points, 1 thread"
    for (task, peer), sides in races.items():
        yield Timing(task, size, peer, *(seconds(side, repeats=20) for side in sides))
