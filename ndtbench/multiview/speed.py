"""Imaging speed at the paper's size, beside arim or else a plain baseline."""

from collections import deque
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import repeat

import numpy as np

from ndtbench.locations import RULES
from ndtbench.multiview import peers
from ndtbench.timing import Timing, seconds
from ndtcore.io.setup import LinearArray, read_setup
from ndtcore.threads import thread_count
from ndtcore.ultrasound.focal_laws import focal_laws
from ndtcore.ultrasound.rays import travel_times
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
    peer = (peers.arim if find_spec("arim") else peers.baseline)(record, geometry, grid)
    size = f"{elements} elements, 100 x 100 pixels, 21 views, {thread_count()} threads"

    ours = seconds(lambda: travel_times(geometry, probe.x, grid.points))
    yield Timing("ray_tracing", size, peer.name, ours, seconds(peer.trace_rays, repeats=2))

    laws, theirs = focal_laws(record, geometry, grid), seconds(lambda: peer.image(frame), repeats=2)
    yield Timing("tfm_frame", size, peer.name, seconds(lambda: list(tfm([frame], laws))), theirs)

    scan = seconds(lambda: deque(tfm(repeat(frame, _SCAN_FRAMES), laws), maxlen=0), repeats=2)
    yield Timing(
        "tfm_scan", f"{size}, per frame of {_SCAN_FRAMES}", peer.name, scan / _SCAN_FRAMES, theirs
    )
