"""`ndtbench multiview` and `ndtbench sensitivity`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ndtbench.options import Out

app = typer.Typer()

Method = Literal[
    "fisher",
    "tippett",
    "best_view",
    "matched_filter",
    "mean_best_view",
    "multiple_best_view",
    "multiple_matched_filter",
    "likelihood_mixture",
]
ReferenceRecord = Annotated[
    Path | None, typer.Option(metavar="RECORD", help="The record with the set-up's reference hole.")
]


@app.command()
def multiview(
    records: Annotated[list[Path], typer.Argument(metavar="RECORD...", help="BRAIN .mat or MFMC.")],
    setup: Annotated[Path, typer.Option(metavar="FILE", help="The set-up, in YAML.")],
    pristine: Annotated[
        Path | None, typer.Option(metavar="RECORD", help="A flaw-free record to calibrate on.")
    ] = None,
    reference: ReferenceRecord = None,
    method: Annotated[
        Method | None,
        typer.Option(
            help="By default likelihood_mixture if the set-up lists defects, else fisher."
        ),
    ] = None,
    resel_mm: Annotated[float, typer.Option(min=0, help="Bear views this far apart.")] = 0.0,
    dilation_mm: Annotated[float, typer.Option(min=0, help="Widen the artefact masks.")] = 0.0,
    out: Out = Path("multiview-results"),
) -> None:
    """Image array records in all views, fuse them, and rank the indications."""
    from ndtbench.multiview.command import inspect_files
    from ndtbench.terminal import conclude

    report = inspect_files(
        records,
        setup,
        out=out,
        pristine=pristine,
        reference=reference,
        method=method,
        resel_mm=resel_mm,
        dilation_mm=dilation_mm,
    )
    conclude(report.indications, out, report.warnings)


@app.command()
def sensitivity(
    setup: Annotated[Path, typer.Argument(metavar="SETUP", help="A set-up that lists defects.")],
    pristine: Annotated[
        Path | None, typer.Option(metavar="RECORD", help="Scale to this record, and use its noise.")
    ] = None,
    reference: ReferenceRecord = None,
    out: Out = Path("sensitivity-results"),
) -> None:
    """Map each defect's amplitude in every view, and the best view at each pixel."""
    from ndtbench.multiview.sensitivity_command import map_sensitivity
    from ndtbench.terminal import conclude

    table = map_sensitivity(setup, out=out, pristine=pristine, reference=reference)
    conclude(
        table.loc[table.groupby("defect")["amplitude"].idxmax()],
        out,
        summary="Those are the peaks of the maps.",
    )
