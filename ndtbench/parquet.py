"""Result tables, with their provenance in the file's metadata."""

import json
import subprocess
from dataclasses import asdict, dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ndtbench.locations import PACKAGE
from ndtbench.outputs import replacing
from ndtcore.errors import InputError, parsing

SCHEMA_VERSION = 1
_KEY = b"ndtbench"
_LIBRARIES = ("numpy", "scipy", "numba", "pandas", "pyarrow", "snakemake")


@dataclass(frozen=True)
class Run:
    """A command has no seed and no scale."""

    seed: int | None = None
    scale: str | None = None


def write_results(table: pd.DataFrame, path: Path, run: Run = Run()) -> None:
    stamp = {"schema_version": SCHEMA_VERSION, **asdict(run), **_software()}
    arrow = pa.Table.from_pandas(table, preserve_index=False)
    with replacing(path) as scratch:
        pq.write_table(arrow.replace_schema_metadata({_KEY: json.dumps(stamp)}), scratch)


def read_provenance(path: Path) -> dict[str, Any]:
    """The schema version, seed, scale, commit and library versions."""
    with parsing(path, "a table of results"):
        stamp: dict[str, Any] = json.loads(pq.read_schema(path).metadata[_KEY])
        if stamp["schema_version"] > SCHEMA_VERSION:
            raise InputError("it was written by a newer ndtbench: upgrade to read it")
        return stamp


def read_results(path: Path) -> pd.DataFrame:
    read_provenance(path)
    with parsing(path, "a table of results"):
        table: pd.DataFrame = pq.ParquetFile(path).read().to_pandas()
        return table


@cache
def _software() -> dict[str, Any]:
    versions = {name: metadata.version(name) for name in ("ndtbench", *_LIBRARIES)}
    return {"commit": _commit(versions["ndtbench"]), "versions": versions}


def _commit(version: str) -> str:
    """From git in a checkout; an installed package carries it in its version."""
    if not (PACKAGE.parent / ".git").exists():
        return version.partition("+g")[2] or "unknown"
    changes = _git("status", "--porcelain", "--untracked-files=no")
    return (_git("rev-parse", "--verify", "HEAD") or "unknown") + "-dirty" * bool(changes)


def _git(*arguments: str) -> str:
    """Without locks, which a killed job would leave in the user's repository."""
    command = ["git", "--no-optional-locks", *arguments]
    found = subprocess.run(command, cwd=PACKAGE.parent, capture_output=True, text=True, check=False)
    return found.stdout.strip()
