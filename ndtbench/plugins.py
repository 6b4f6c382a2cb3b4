"""Load what a study names: `package.module:name` or `file.py:name`."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from ndtbench.locations import PACKAGE, PACKAGES
from ndtcore.errors import InputError


def load(reference: str) -> Any:
    place, _, name = reference.rpartition(":")
    with running(f"loading {place}"):
        module = _from_file(place) if place.endswith(".py") else importlib.import_module(place)
    if not hasattr(module, name):
        raise InputError(f"{place} does not define {name}")
    return getattr(module, name)


@cache
def _from_file(place: str) -> ModuleType:
    path = Path(place).resolve()
    sys.path.append(str(path.parent))  # so that it can import the files beside it
    name = f"_{path.stem}" if path.stem in sys.modules else path.stem
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Not through the bytecode cache, which misses an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def call(named: Mapping[str, Any], files: Mapping[str, str], *arguments: object) -> Any:
    """Call a study's `function` with its `parameters`, and with `files` if it has any."""
    function = load(named["function"])
    paths = {"files": {name: Path(path) for name, path in files.items()}} if files else {}
    check_call(function, *arguments, **named["parameters"], **paths)
    return function(*arguments, **named["parameters"], **paths)


def check_call(function: Callable[..., Any], *arguments: object, **keywords: object) -> None:
    """A misspelt parameter is an error that shows what the function takes."""
    signature = inspect.signature(function)
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        raise InputError(f"{error}; it takes ({', '.join(signature.parameters)})") from None


@contextmanager
def running(what: str) -> Iterator[None]:
    """Turn whatever plugged-in code raises into one error that says where."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from error.__cause__
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [f for f in frames if not _is_library(f.filename)] or frames
        where = f"{Path(theirs[-1].filename).name}, line {theirs[-1].lineno}"
        raise InputError(f"{what} raised {type(error).__name__}: {error} ({where})") from error


def _is_library(filename: str) -> bool:
    ours = [str(PACKAGE.parent / name) for name in PACKAGES]
    return filename.startswith((sys.prefix, sys.base_prefix, "<", *ours))
