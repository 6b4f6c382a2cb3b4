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


def show_table(table: pd.DataFrame, rows: int = 5) -> None:
    print(table.head(rows).to_string(index=False, float_format="{:.4g}".format))
