"""Outputs appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` once the block has succeeded."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    with TemporaryDirectory(prefix=".partial-", dir=nearest) as scratch:
        yield Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for file in sorted(Path(scratch).iterdir()):
            file.replace(folder / file.name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path for one file."""
    with staged(path.parent) as scratch:
        yield scratch / path.name
