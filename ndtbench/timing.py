"""Side-by-side timings, for the `speed` target."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    task: str
    size: str
    peer: str
    seconds: float
    peer_seconds: float


def seconds(task: Callable[[], object], *, repeats: int = 3) -> float:
    """The quickest of several runs, so that compiling and a cold cache do not count."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        task()
        times.append(time.perf_counter() - start)
    return min(times)
