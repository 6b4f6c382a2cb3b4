"""Imaging and sensitivity at the paper's size, beside arim or else a plain baseline."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import repeat

import numpy as np
from scipy import stats

from ndtbench.locations import RULES
from ndtbench.multiview import peers
from ndtbench.multiview.pixel_source import paper_library
from ndtbench.timing import Timing, has_peer, seconds
from ndtcore.arrays import Array
from ndtcore.grid import Grid
from ndtcore.io.setup import LinearArray, edited, read_setup
from ndtcore.multiview.library import library_fusion
from ndtcore.stats.combination import fisher
from ndtcore.threads import thread_count
from ndtcore.ultrasound.crack import crack_scattering
from ndtcore.ultrasound.focal_laws import focal_laws
from ndtcore.ultrasound.rays import travel_times
from ndtcore.ultrasound.scattering import Waves
from ndtcore.ultrasound.sensitivity import sensitivity, upright_crack
from ndtcore.ultrasound.tfm import tfm
from ndtsim.echoes import blank_record

_SCAN_FRAMES = 64


def imaging(rng: np.random.Generator, scale: str) -> Iterator[Timing]:
    for elements in (16,) if scale == "smoke" else (128, 32):
        yield from _timings(rng, elements)


def _timings(rng: np.random.Generator, elements: int) -> Iterator[Timing]:
    """Both sides start from raw samples, with rays already traced, and use every core."""
    setup = read_setup(RULES / "setups/copper_immersion.yaml")
    probe = LinearArray(elements=elements, pitch_mm=0.63, width_mm=0.53, frequency_mhz=5).probe
    geometry, grid = setup.geometry, setup.region.grid
    record = blank_record(probe, start_time=55e-6, time_step=40e-9, samples=2000)
    frame = rng.standard_normal((len(record.tx), record.samples), np.float32)
    peer = (peers.arim if has_peer("arim") else peers.baseline)(record, geometry, grid)
    size = f"{elements} elements, 100 x 100 pixels, 21 views, {thread_count()} threads"

    ours = seconds(lambda: travel_times(geometry, probe.x, grid.points))
    yield Timing("ray_tracing", size, peer.name, ours, seconds(peer.trace_rays, repeats=2))

    laws, theirs = focal_laws(record, geometry, grid), seconds(lambda: peer.image(frame), repeats=2)
    yield Timing("tfm_frame", size, peer.name, seconds(lambda: list(tfm([frame], laws))), theirs)

    scan = seconds(lambda: deque(tfm(repeat(frame, _SCAN_FRAMES), laws), maxlen=0), repeats=2)
    yield Timing(
        "tfm_scan", f"{size}, per frame of {_SCAN_FRAMES}", peer.name, scan / _SCAN_FRAMES, theirs
    )


def library(rng: np.random.Generator, scale: str) -> Iterator[Timing]:
    """We do the whole job. The peer does one view of a tenth of the pixels, and is scaled up."""
    elements = 16 if scale == "smoke" else 128
    setup = edited(read_setup(RULES / "setups/copper_immersion.yaml"), array={"elements": elements})
    assert setup.array is not None
    probe, geometry, grid = setup.array.probe, setup.geometry, setup.region.grid
    record = blank_record(probe, start_time=55e-6, time_step=40e-9, samples=2000)
    defects, has_arim = list(paper_library(setup).values()), has_peer("arim")
    size = f"49 defects, {elements} elements, 100 x 100 pixels, 21 views, {thread_count()} threads"

    def from_nothing() -> Array:
        upright_crack.cache_clear()
        return sensitivity(defects, geometry, probe, grid.points)

    make = peers.arim_sensitivity if has_arim else peers.baseline_sensitivity
    name, part = make(record, geometry, Grid(grid.x, grid.z[45:55]))
    whole = seconds(part) * 10 * 21 * len(defects)
    yield Timing(
        "sensitivity_library", size, f"{name}, scaled up from a part", seconds(from_nothing), whole
    )

    if has_arim:
        name, solve = peers.arim_crack(2e-3, geometry, probe.frequency)
        waves = Waves(geometry.longitudinal, geometry.shear, probe.frequency)
        ours = seconds(lambda: crack_scattering(2e-3, 0, waves))
        yield Timing(
            "crack_scattering", "2 mm, 5 MHz, all modes", name, ours, seconds(solve, repeats=2)
        )

    laws, frame = focal_laws(record, geometry, grid), rng.standard_normal((elements**2, 2000), "f4")
    imaging_time, snr = seconds(lambda: list(tfm([frame], laws))), from_nothing()
    snr *= 3 / snr.mean()
    views = rng.rayleigh(size=snr.shape[1:])
    for rule in ("multiple_matched_filter", "likelihood_mixture"):
        ours = seconds(partial(library_fusion(rule, snr), views))
        yield Timing(f"fuse_{rule}", size, "our own imaging of the frame", ours, imaging_time)

    totals, counts = rng.gamma(21, size=10**4), np.full(10**4, 21)
    ours, theirs = (
        seconds(lambda: fisher(totals, counts)),
        seconds(lambda: stats.gamma.logsf(totals, counts)),
    )
    yield Timing("fisher_tail", "100 x 100 pixels, 21 views", "scipy", ours, theirs)
