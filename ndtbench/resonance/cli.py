"""`ndtbench resonance train` and `ndtbench resonance score`."""

from pathlib import Path
from typing import Annotated

import typer

from ndtbench.options import DecimalMark, Out, Sheet

app = typer.Typer()
_commands = typer.Typer(help="Tell a cracked part by its sound.", no_args_is_help=True)
app.add_typer(_commands, name="resonance")

Folder = Annotated[
    Path, typer.Argument(metavar="FOLDER", help="WAV files, or tables of time and amplitude.")
]
Model = Annotated[Path, typer.Option(metavar="FILE", help="The model, as plain arrays.")]


@_commands.command()
def train(
    folder: Folder,
    model: Model,
    pfa: Annotated[
        float, typer.Option(help="The share of good parts that may be rejected.")
    ] = 0.05,
    part_folders: Annotated[
        bool, typer.Option("--part-folders", help="Each subfolder holds recordings of one part.")
    ] = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
    out: Out = Path("resonance-results"),
) -> None:
    """Learn the resonances of good parts, and set the threshold."""
    from ndtbench.resonance.command import train_folder
    from ndtbench.terminal import conclude

    report = train_folder(
        folder, model, out=out, pfa=pfa, part_folders=part_folders, sheet=sheet, decimal=decimal
    )
    conclude(report.table, out, report.warnings, report.summary)


@_commands.command()
def score(
    folder: Folder,
    model: Model,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
    out: Out = Path("resonance-results"),
) -> None:
    """Score recordings, the most suspect first, and say which resonances moved."""
    from ndtbench.resonance.command import score_folder
    from ndtbench.terminal import conclude

    report = score_folder(folder, model, out=out, sheet=sheet, decimal=decimal)
    conclude(report.table, out, report.warnings, report.summary)
