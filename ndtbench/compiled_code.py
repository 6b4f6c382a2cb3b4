"""numba's cache of compiled kernels, which it cannot load once a crash or a bad disk harms it."""

import traceback
from contextlib import suppress
from pathlib import Path


def clear_if_damaged(error: BaseException | None) -> str | None:
    """Returns what to tell the user, if the error or one behind it came from loading the cache."""
    while error is not None:
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_qualname == "Cache.load_overload":
                return _cleared(Path(frame.f_locals["self"].cache_path))
        error = error.__cause__ or error.__context__
    return None


def _cleared(folder: Path) -> str:
    with suppress(OSError):
        for file in folder.glob("*.nb[ci]"):
            file.unlink(missing_ok=True)
        return f"{folder}: compiled code there was damaged, and is cleared: run the command again"
    return f"{folder}: compiled code there is damaged: delete its .nbi and .nbc files"
