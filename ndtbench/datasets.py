"""Public data: downloaded on first use, checked against its SHA-256, and cached."""

import hashlib
import os
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from ndtbench.locations import RULES
from ndtcore.errors import InputError
from ndtcore.io.documents import Strict, read_yaml, validated


class Dataset(Strict):
    path: str
    url: str
    sha256: str
    licence: str
    credit: str
    cite: str


class UnavailableError(Exception):
    """A data set cannot be had just now. The message says how to supply it."""


@cache
def catalogue() -> dict[str, Dataset]:
    entries = read_yaml(RULES / "datasets.yaml")
    return {name: validated(Dataset, entry) for name, entry in entries.items()}


def fetch(dataset: Dataset) -> Path:
    """The file under NDTBENCH_DATA if that is set, and else in the user's cache."""
    if folder := os.environ.get("NDTBENCH_DATA"):
        path = Path(folder).expanduser().resolve() / dataset.path
        if not path.is_file():
            raise UnavailableError(f"{dataset.path} is not in NDTBENCH_DATA. {_advice(dataset)}")
        if not _is_intact(path, dataset):
            raise InputError(f"{path}: wrong checksum; the SHA-256 should be {dataset.sha256}")
        return path
    path = user_cache_path("ndtbench") / dataset.path
    if not (path.is_file() and _is_intact(path, dataset)):
        _download(dataset, path)
    return path


def _is_intact(path: Path, dataset: Dataset) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == dataset.sha256


def _download(dataset: Dataset, path: Path) -> None:
    import pooch

    try:
        downloader = pooch.HTTPDownloader(timeout=15)
        pooch.retrieve(dataset.url, dataset.sha256, path.name, path.parent, downloader=downloader)
    except OSError as error:
        cause = f"{dataset.path} could not be downloaded ({type(error).__name__})."
        raise UnavailableError(f"{cause} {_advice(dataset)}") from None
    except ValueError:
        raise InputError(
            f"{dataset.url}: wrong checksum; the SHA-256 should be {dataset.sha256}"
        ) from None


def _advice(dataset: Dataset) -> str:
    return f"Save {dataset.url} as FOLDER/{dataset.path} and set NDTBENCH_DATA=FOLDER."
