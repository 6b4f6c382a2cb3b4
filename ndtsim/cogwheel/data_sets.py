"""The paper's recordings of five wheels, and populations of wheels that are each heard once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ndtcore.arrays import Array
from ndtsim.cogwheel.rig import POSITIONS, Excitation, record
from ndtsim.cogwheel.ring import ring_modes
from ndtsim.cogwheel.wheels import Scatter, Wheel, draw_crack, draw_wheel

RECORDINGS: dict[Excitation, tuple[int, ...]] = {  # of Z01 to Z05: Tables 2 and 3
    "chirp": (100, 20, 20, 20, 20),
    "rc2": (100, 20, 20, 20, 20),
    "sinc": (152, 20, 20, 20, 20),
}
DEFECTIVE = "Z05"


@dataclass(frozen=True)
class Take:
    """One recording of one wheel."""

    name: str
    wheel: Wheel
    signal: Array


def five_wheels(rng: np.random.Generator, severity: float, damping: float) -> list[Wheel]:
    """Z01 to Z05. The last is cracked, unless `severity` is 0."""
    cracks = [None, None, None, None, draw_crack(rng, severity, damping)]
    return [draw_wheel(rng, ring_modes(), Scatter(), crack) for crack in cracks]


def paper_set(
    rng: np.random.Generator, wheels: Sequence[Wheel], excitation: Excitation, *, thinning: int = 1
) -> Iterator[Take]:
    """Each wheel goes round its ten positions. `thinning` divides the numbers of recordings."""
    for number, (wheel, count) in enumerate(zip(wheels, RECORDINGS[excitation], strict=True), 1):
        for turn in range(count // thinning):
            yield Take(f"Z{number:02}", wheel, record(rng, wheel, excitation, turn % POSITIONS))


def population(
    rng: np.random.Generator,
    count: int,
    excitation: Excitation,
    scatter: Scatter,
    *,
    name: str = "W",
    severity: float = 0.0,
    damping: float = 0.0,
) -> Iterator[Take]:
    """Each wheel is in any position, and has a crack of its own unless `severity` is 0."""
    for number in range(count):
        wheel = draw_wheel(rng, ring_modes(), scatter, draw_crack(rng, severity, damping))
        signal = record(rng, wheel, excitation, int(rng.integers(POSITIONS)))
        yield Take(f"{name}{number}", wheel, signal)
