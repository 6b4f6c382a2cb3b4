"""What commands show while they work, and when they are done."""

from collections.abc import Iterable
from typing import TypeVar

import pandas as pd
from rich.console import Console
from rich.progress import track

Item = TypeVar("Item")


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    console = Console(stderr=True)
    return track(
        items, what, total, console=console, transient=True, disable=not console.is_terminal
    )


def show_table(table: pd.DataFrame, rows: int = 5, *, file: str | None = None) -> None:
    """The first rows, and how many more there are in `file`."""
    print(table.head(rows).to_string(index=False, float_format=_number))
    if len(table) > rows:
        print(f"... and {len(table) - rows} more" + (f" in {file}" if file else ""))


def _number(value: float) -> str:
    """Four significant digits, or all that stand before the point."""
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"
