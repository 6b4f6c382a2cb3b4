"""One look for every figure: journal widths, embedded fonts and colour-blind-safe colours."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

ONE_COLUMN, TWO_COLUMNS = 85 / 25.4, 175 / 25.4  # inches

# Okabe and Ito's colours, then Tol's muted ones.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#332288", "#882255", "#999933", "#44AA99", "#AA4499", "#117733"),
)
_STYLE: dict[Any, Any] = {
    "font.size": 7,
    "axes.titlesize": 7.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler('color', {list(PALETTE)})",
    "lines.linewidth": 1.1,
    "lines.markersize": 3,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.frameon": False,
    "image.cmap": "viridis",
    "image.interpolation": "none",
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}


@contextmanager
def journal_style() -> Iterator[None]:
    with mpl.rc_context(_STYLE):
        yield


def panels(
    count: int, *, columns: int = 3, height: float = 1.9, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """One panel is a column wide, and more fill the page. `height` is a row's, in inches."""
    columns = min(columns, count)
    rows = -(-count // columns)
    width = ONE_COLUMN if count == 1 else TWO_COLUMNS
    figure = Figure(figsize=(width, rows * height + 0.55), layout="constrained")
    grid = np.ravel(figure.subplots(rows, columns, squeeze=False, **sharing))
    for place in range(count, len(grid)):
        grid[place].remove()
        grid[place - columns].xaxis.set_tick_params(labelbottom=True)
    return figure, list(grid[:count])


def plain(text: str) -> str:
    """A user's name, safe from being read as mathematics."""
    return text.replace("$", r"\$")


def shared_legend(figure: Figure) -> None:
    """One entry for each label in any panel, under the figure."""
    lines = [line for axes in figure.axes for line in axes.get_lines()]
    named = {
        str(line.get_label()): line
        for line in lines
        if not str(line.get_label()).startswith("_child")
    }
    named.pop("_nolegend_", None)
    longest = max(map(len, named), default=0)
    columns = max(1, int(figure.get_figwidth() / (0.5 + 0.055 * longest)))
    figure.legend(named.values(), named.keys(), loc="outside lower center", ncols=columns)


def save(figure: Figure, stem: Path) -> None:
    """As vector PDF, and as PNG."""
    figure.savefig(f"{stem}.png")
    figure.set_layout_engine("none")  # laying out is half the cost, and is now done
    figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
