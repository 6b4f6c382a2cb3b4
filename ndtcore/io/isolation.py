"""Compiled parsers run in a second process, because damaged files crash them, send them into
endless loops and make them ask for all the memory there is. One process serves every call.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from ndtcore.errors import InputError

BASE_BYTES, BYTES_PER_BYTE = 2**30, 8
BASE_SECONDS, SECONDS_PER_BYTE = 10.0, 1e-6  # of processor time, so a slow disk does not count
_ONE_CALL = threading.Lock()
Result = TypeVar("Result")


def isolated(parse: Callable[..., Result], *arguments: object, size: int) -> Result:
    """`parse(*arguments)`, with time and memory in proportion to the `size` of its work in bytes.

    Any failure but an InputError or OSError is raised as a RuntimeError, for `parsing` to report.
    """
    memory, seconds = BASE_BYTES + BYTES_PER_BYTE * size, BASE_SECONDS + SECONDS_PER_BYTE * size
    request = pickle.dumps((Path.cwd(), memory, seconds, parse, arguments))
    with _ONE_CALL:
        worker = _worker(os.getpid())
        if worker.poll() is not None:
            _dismiss(worker)
            worker = _worker(os.getpid())
        try:
            answer = _ask(worker, request)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise RuntimeError(_cause_of_death(_dismiss(worker))) from None
        except BaseException:  # or the next call would get this one's answer
            _dismiss(worker)
            raise
    if isinstance(answer, Exception):
        raise answer
    return cast(Result, answer)


@cache
def _worker(owner: int) -> "subprocess.Popen[bytes]":
    """One for each `owner`, as a forked process must not talk on its parent's pipes."""
    environment = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    atexit.register(lambda: os.getpid() == owner and _dismiss(worker))
    return worker


def _ask(worker: Any, request: bytes) -> object:
    worker.stdin.write(request)
    worker.stdin.flush()
    return pickle.load(worker.stdout)


def _dismiss(worker: "subprocess.Popen[bytes]") -> int:
    _worker.cache_clear()
    with suppress(BrokenPipeError), worker:  # closes the pipes, and waits
        worker.kill()
    return worker.returncode


def _cause_of_death(code: int) -> str:
    if sys.platform != "win32" and code == -signal.SIGPROF:
        return "reading it does not come to an end"
    return "it crashes the library that reads it"


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        pickle.dump(_answer(*pickle.load(requests)), answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


def _answer(
    folder: Path, memory: int, seconds: float, parse: Callable[..., object], arguments: Any
) -> object:
    try:
        os.chdir(folder)
        _limit(memory, seconds)
        return parse(*arguments)
    except (InputError, OSError) as error:
        return error
    except MemoryError:
        return RuntimeError(f"reading it would take over {memory // 2**20} MiB of memory")
    except BaseException as error:  # a panic in Rust is not an Exception
        return RuntimeError(str(error) or type(error).__name__)


def _limit(memory: int, seconds: float) -> None:
    if sys.platform != "win32":
        import resource

        signal.setitimer(signal.ITIMER_PROF, seconds)
        for kind, most in (resource.RLIMIT_AS, memory), (resource.RLIMIT_CORE, 0):
            with suppress(ValueError, OSError):  # a lower limit is in force already
                resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


if __name__ == "__main__":
    _serve()
