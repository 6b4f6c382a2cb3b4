"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Out = Annotated[Path, typer.Option(metavar="DIR", help="Folder for the results.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook, if several fit.")]
DecimalMark = Annotated[
    Literal[".", ","] | None, typer.Option(help="The decimal mark, if a table leaves it in doubt.")
]
