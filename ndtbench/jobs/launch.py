"""Give each job a process of its own, forked from one that has already imported the libraries.

Most jobs are short, and a fresh interpreter would spend half of their time on imports.
"""

import multiprocessing
import os
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["ndtbench.jobs.preload"])
THREAD_LIMITS = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS"


def launch(step: str, spec: str, log: str, threads: int) -> str | None:
    """Returns the cause of a failure, which is also the last line of the log."""
    # The libraries read these as they load. A user's folder must not shadow one of them.
    os.environ.update(dict.fromkeys(THREAD_LIMITS.split(), "1"), PYTHONSAFEPATH="1")
    answers, answer = _FORKS.Pipe(duplex=False)
    with answers:
        with answer:
            job = _FORKS.Process(target=_work, args=(step, spec, log, threads, answer))
            job.start()
        try:
            failure: str | None = answers.recv()
            job.join()
        except EOFError:
            job.join()
            failure = (
                f"error: {log}: the job died with status {job.exitcode}; -9 often means no memory"
            )
    with suppress(OSError):  # a full disk must not hide the cause
        sys.stderr.write(Path(log).read_text(errors="replace"))
        with Path(log).open("a") as file:
            file.write(f"{failure}\n" if failure else "")
    return failure


def _work(step: str, spec: str, log: str, threads: int, answer: Connection) -> None:
    from ndtbench.jobs.steps import run_step

    os.environ["OMP_NUM_THREADS"] = str(threads)
    with Path(log).open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    answer.send(run_step(step, spec))
