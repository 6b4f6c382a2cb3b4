"""Side-by-side timings, for the `speed` target."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

_LEAST_SECONDS = 0.1  # a short task is repeated for this long, or noise would decide the ratio


@dataclass(frozen=True)
class Timing:
    task: str
    size: str
    peer: str
    seconds: float
    peer_seconds: float


def has_peer(library: str) -> bool:
    """Peers are development dependencies, which a plain install lacks."""
    if not (found := find_spec(library) is not None):
        print(f"{library} is not installed, so it is not timed")
    return found


def seconds(task: Callable[[], object], *, repeats: int = 3) -> float:
    """The quickest of several runs, so that compiling and a cold cache do not count."""
    times: list[float] = []
    spent = 0.0
    while len(times) < repeats or spent < _LEAST_SECONDS:
        start = time.perf_counter()
        task()
        times.append(time.perf_counter() - start)
        spent += min(times[-1], _LEAST_SECONDS / 2)
    return min(times)
