"""`ndtbench hits`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ndtbench.options import DecimalMark, Out, Sheet

app = typer.Typer()
_RULES = "robust, product, geometric, harmonic, minimum, median, sumIgnoreMax, sum or maximum."


@app.command()
def hits(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="A table for each sensor: x_mm, y_mm, and if known z_mm and weight (or snr).",
        ),
    ],
    uncertainty_mm: Annotated[
        float | None,
        typer.Option(metavar="U", help="The mean error of position; by default the landmarks'."),
    ] = None,
    landmarks: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table: sensor, landmark, x_mm, y_mm.")
    ] = None,
    registration: Annotated[
        Literal["rigid", "affine"], typer.Option(help="The map that the landmarks fit.")
    ] = "rigid",
    setup: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="YAML: pitches, areas scanned, a ring's circumference."),
    ] = None,
    rule: Annotated[str, typer.Option(metavar="NAME", help=_RULES)] = "robust",
    kernel_size: Annotated[float, typer.Option(help="In units of U. The paper's is 1.")] = 2.0,
    shifts: Annotated[int, typer.Option(help="How many to take p-values from; 0 for none.")] = 40,
    level: Annotated[
        float, typer.Option(help="Call indications with at most this p-value.")
    ] = 0.05,
    separation_mm: Annotated[
        float | None, typer.Option(help="Between indications; by default 7.5 U.")
    ] = None,
    most: Annotated[int, typer.Option(help="How many indications to list.")] = 100,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
    out: Out = Path("hits-results"),
) -> None:
    """Fuse the hits of several sensors into one ranked list of indications."""
    from ndtbench.hits.command import fuse_files
    from ndtbench.terminal import conclude

    report = fuse_files(
        files,
        out=out,
        uncertainty_mm=uncertainty_mm,
        landmarks=landmarks,
        registration=registration,
        setup=setup,
        rule=rule,
        kernel_size=kernel_size,
        shifts=shifts,
        level=level,
        separation_mm=separation_mm,
        most=most,
        sheet=sheet,
        decimal=decimal,
    )
    conclude(report.indications, out, report.warnings, report.summary)
