"""`ndtbench mfl`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ndtbench.options import DecimalMark, Out, Sheet

app, mfl = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(mfl, name="mfl", help="Estimate depth profiles from magnetic flux leakage.")

_SHOWN = 10  # defects

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="CSV or Excel tables.")]
Signal = Annotated[str, typer.Option(metavar="COLUMN", help="The tangential field, in any unit.")]
Normal = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The normal field, to use both components.")
]
Position = Annotated[str, typer.Option(metavar="COLUMN", help="Its name ends in its unit.")]
Spacing = Annotated[float | None, typer.Option(help="For a table with no positions.")]
Record = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Names separate scans; by default `record`.")
]


@mfl.command()
def train(
    files: Files,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default model.npz under --out.")
    ] = None,
    method: Annotated[
        Literal["kernel_ridge", "wide_ridge", "mapa", "mapa_tuned"],
        typer.Option(help="The estimator."),
    ] = "kernel_ridge",
    mu: Annotated[float | None, typer.Option(help="The step of mapa; 0.1 by default.")] = None,
    gamma: Annotated[float | None, typer.Option(help="Its gamma; 1e-5 by default.")] = None,
    zero_error: Annotated[
        float, typer.Option(help="The drift of the zero to bear, as a share of the mean peak.")
    ] = 0.1,
    depth: Position = "depth_mm",
    signal: Signal = "signal",
    normal: Normal = None,
    position: Position = "position_mm",
    spacing_mm: Spacing = None,
    record: Record = None,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
    out: Out = Path("mfl-results"),
) -> None:
    """Train an estimator on signals whose true depths are known."""
    from ndtbench.mfl.command import train_files
    from ndtbench.terminal import conclude
    from ndtcore.io.flux import Layout

    layout = Layout(signal, normal, position, spacing_mm, record, sheet, decimal)
    report = train_files(
        files,
        out=out,
        model=model,
        layout=layout,
        depth=depth,
        method=method,
        mu=mu,
        gamma=gamma,
        zero_error=zero_error,
    )
    conclude(report.table, out, report.warnings)


@mfl.command()
def estimate(
    files: Files,
    model: Annotated[Path, typer.Option(metavar="FILE", help="From `ndtbench mfl train`.")],
    least_depth_mm: Annotated[
        float | None,
        typer.Option(help="List defects deeper than this; by default a tenth of those trained on."),
    ] = None,
    signal: Signal = "signal",
    normal: Normal = None,
    position: Position = "position_mm",
    spacing_mm: Spacing = None,
    record: Record = None,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
    out: Out = Path("mfl-results"),
) -> None:
    """Estimate the depth at each sample, and list the defects with their peak depths."""
    from ndtbench.mfl.command import estimate_files
    from ndtbench.terminal import conclude
    from ndtcore.io.flux import Layout

    layout = Layout(signal, normal, position, spacing_mm, record, sheet, decimal)
    report = estimate_files(files, model, out=out, layout=layout, least_depth_mm=least_depth_mm)
    summary = "" if len(report.table) else "No defects were found."
    conclude(report.table, out, report.warnings, summary, _SHOWN)
