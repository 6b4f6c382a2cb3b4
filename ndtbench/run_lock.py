"""One run at a time in a folder, and nothing to undo by hand after a run is killed."""

import fcntl
import os
import shutil
from pathlib import Path

from ndtbench.layout import RESULTS
from ndtcore.errors import InputError

_STATE = Path(".snakemake")


def first_run_mark() -> Path:
    """An input of every job, as old as Snakemake's records of how the results were made.

    Without those it would take any result for up to date, even one of another seed.
    """
    if not (mark := _STATE / "ndtbench.first").exists():
        mark.touch()
    return mark


def claim_folder() -> None:
    """Until this process ends. Snakemake's own lock is a file, which outlives a killed run."""
    try:
        descriptor = os.open(_STATE / "ndtbench.lock", os.O_CREAT | os.O_WRONLY, 0o666)
    except OSError as error:
        raise InputError(f"{Path.cwd()}: cannot be written: {error.strerror}") from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"another run is using {Path.cwd()}: wait for it, or run in another folder"
        ) from None
    except OSError:  # some cluster file systems have no locks, which leaves Snakemake's
        return
    for stale in (*_STATE.glob("locks/*"), *RESULTS.rglob(".partial-*")):
        if stale.is_dir():
            shutil.rmtree(stale, ignore_errors=True)
        else:
            stale.unlink(missing_ok=True)
