"""`ndtbench multiview`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ndtbench.options import Out

app = typer.Typer()


@app.command()
def multiview(
    records: Annotated[list[Path], typer.Argument(metavar="RECORD...", help="BRAIN .mat or MFMC.")],
    setup: Annotated[Path, typer.Option(metavar="FILE", help="The set-up, in YAML.")],
    pristine: Annotated[
        Path | None, typer.Option(metavar="RECORD", help="A flaw-free record to calibrate on.")
    ] = None,
    method: Annotated[
        Literal["fisher", "tippett"], typer.Option(help="The fusion rule.")
    ] = "fisher",
    dilation_mm: Annotated[float, typer.Option(min=0, help="Widen the artefact masks.")] = 0.0,
    out: Out = Path("multiview-results"),
) -> None:
    """Image array records in all views, fuse them, and rank the indications."""
    from ndtbench.multiview.command import inspect_files
    from ndtbench.terminal import show_table

    report = inspect_files(
        records, setup, out=out, pristine=pristine, method=method, dilation_mm=dilation_mm
    )
    for warning in report.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    show_table(report.indications)
    print(f"Results are in {out}")
