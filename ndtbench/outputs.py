"""Outputs appear whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ndtcore.errors import InputError

_PREFIX = ".partial-"
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


@contextmanager
def staged(folder: Path, *, named: Path | None = None) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` once the block has succeeded.

    A failure to write is an InputError about `folder`, or about the path that the user `named`.
    """
    working = False
    try:
        with TemporaryDirectory(prefix=_PREFIX, dir=_nearest(folder)) as scratch:
            working = True
            yield Path(scratch)
            working = False
            _move(Path(scratch), folder)
    except Exception as error:
        failure = _os_error(error)
        if failure is None or (working and not _is_of_writing(failure)):
            raise
        if _PREFIX in str(folder):  # only the outer block knows the user's path
            raise
        cause = os.strerror(failure.errno).lower() if failure.errno else failure
        raise InputError(f"{named or folder}: cannot be written: {cause}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path for one file."""
    with staged(path.parent, named=path) as scratch:
        yield scratch / path.name


def _nearest(folder: Path) -> Path:
    """The folder or its nearest parent that exists, from which files can be renamed into it."""
    nearest = next(filter(os.path.lexists, (folder, *folder.parents)))
    if not nearest.is_dir():
        raise OSError(f"{nearest} is not a folder")
    return nearest


def _move(scratch: Path, folder: Path) -> None:
    """New names go first: only they need room, and they can be taken back without loss."""
    names = sorted(file.name for file in scratch.iterdir())
    for name in names:
        if (folder / name).is_dir():
            raise OSError(f"{folder / name} is a folder, where a file must go")
    folder.mkdir(parents=True, exist_ok=True)
    new = [name for name in names if not os.path.lexists(folder / name)]
    try:
        for name in sorted(names, key=lambda name: name not in new):
            (scratch / name).replace(folder / name)
    except OSError:
        for name in new:
            (folder / name).unlink(missing_ok=True)
        raise


def _os_error(error: BaseException | None) -> OSError | None:
    """A library that cannot write often fails again as it tidies up, which hides the cause."""
    while error is not None and not isinstance(error, OSError | InputError):
        error = error.__context__
    return error if isinstance(error, OSError) else None


def _is_of_writing(error: OSError) -> bool:
    return error.errno in _NO_ROOM or _PREFIX in str(error)
