"""Threads for kernels that release the interpreter lock."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

from numba import config

Task = TypeVar("Task")
Result = TypeVar("Result")
Watch: TypeAlias = Callable[[list[Any]], Iterable[Any]]
"""Goes through a list of tasks, and may show progress meanwhile."""


def thread_count() -> int:
    """OMP_NUM_THREADS, which Snakemake sets for each job, or else the cores that we may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(asked)) if asked.isdigit() else int(vars(config)["NUMBA_NUM_THREADS"])


def threaded(
    function: Callable[[Task], Result], tasks: Iterable[Task], *, worthwhile: bool = True
) -> Iterator[Result]:
    """Results come in the order of the tasks, so sums do not depend on the number of threads."""
    if thread_count() == 1 or not worthwhile:
        yield from map(function, tasks)
        return
    with ThreadPoolExecutor(thread_count()) as pool:
        yield from pool.map(function, tasks)
