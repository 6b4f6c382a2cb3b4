"""What commands show while they work, and when they are done."""

import sys
from collections.abc import Iterable
from pathlib import Path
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
    """The first rows, and how many more there are."""
    print(table.head(rows).to_string(index=False, float_format=_number))
    if len(table) > rows:
        print(f"... and {len(table) - rows} more")


def conclude(
    table: pd.DataFrame, out: Path, warnings: Iterable[str] = (), summary: str = "", rows: int = 5
) -> None:
    """How every command ends."""
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if len(table):
        show_table(table, rows)
    print(f"{summary}\nResults are in {out}".lstrip())


def _number(value: float) -> str:
    """Four significant digits, or all that stand before the point."""
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"
