"""What a linear array recorded, whatever file it came from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtcore.errors import InputError

MAX_ELEMENTS = 1024
MAX_FRAME_SAMPLES = 2**29


@dataclass(frozen=True)
class Probe:
    """A linear array. `x` holds the element centres along it, in metres from its middle."""

    x: Array
    frequency: float
    width: float = 0.0
    dead: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not 2 <= len(self.x) <= MAX_ELEMENTS:
            raise InputError(f"the array has {len(self.x)} elements; use 2 to {MAX_ELEMENTS}")


@dataclass(frozen=True)
class Record:
    """One frame or a scan of many. `read_frame(k)` loads frame k, shape (traces, samples).

    Trace j went from element `tx[j]` to element `rx[j]`, counted from 0.
    """

    name: str
    probe: Probe
    tx: Array
    rx: Array
    start_time: float
    time_step: float
    samples: int
    frame_count: int
    read_frame: Callable[[int], Array]

    def __post_init__(self) -> None:
        check_frame_size(len(self.tx), self.samples)
        elements = np.concatenate([self.tx, self.rx])
        if len(self.tx) != len(self.rx) or not len(elements) or self.frame_count < 1:
            raise InputError("the record has no traces, or not one transmitter and receiver each")
        if elements.min() < 0 or elements.max() >= len(self.probe.x):
            raise InputError(f"a trace names an element outside 1 to {len(self.probe.x)}")
        if len(np.unique(self.tx.astype(int) * len(self.probe.x) + self.rx)) < len(self.tx):
            raise InputError("a frame holds the same transmitter and receiver more than once")
        if not (np.isfinite(self.start_time) and 0 < self.time_step < np.inf and self.samples > 1):
            raise InputError("the time axis does not rise")

    @property
    def times(self) -> Array:
        return self.start_time + self.time_step * np.arange(self.samples)

    def frames(self) -> Iterator[Array]:
        return map(self.read_frame, range(self.frame_count))


def check_frame_size(traces: int, samples: int) -> None:
    if traces * samples > MAX_FRAME_SAMPLES or traces > MAX_ELEMENTS**2:
        raise InputError(
            f"a frame of {traces} traces by {samples} samples is over the limit of "
            f"{MAX_ELEMENTS**2} traces or {MAX_FRAME_SAMPLES} samples in all"
        )


def positions_along_array(centres: Array) -> Array:
    """Reduce element centres, shape (elements, 3), to distances that rise towards the last."""
    if len(centres) < 2 or not np.isfinite(centres).all():
        raise InputError("the array needs two or more elements with finite positions")
    offsets = centres - centres.mean(axis=0)
    _, spread, axes = np.linalg.svd(offsets, full_matrices=False)
    if spread[0] == 0 or spread[1] > 1e-3 * spread[0]:
        raise InputError(
            "the elements are not on one line: 2-D and curved arrays are not supported"
        )
    x: Array = offsets @ axes[0]
    return x if x[-1] >= x[0] else -x
