"""`ndtbench resels`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ndtbench.options import Out

app = typer.Typer()
Triple = tuple[float, float, float]


@app.command()
def resels(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="One volume for each channel: .npy, HDF5 or .mat."),
    ],
    symmetry: Annotated[
        Literal["planes", "rings", "parts"], typer.Option(help="Where the noise is alike.")
    ] = "planes",
    voxel_mm: Annotated[
        Triple | None,
        typer.Option(metavar="Z X Y", help="A voxel's edges. For rings X is radial, and Y unused."),
    ] = None,
    inner_radius_mm: Annotated[
        float | None, typer.Option(help="For rings: the radius of the first probe step.")
    ] = None,
    axes: Annotated[
        tuple[int, int, int],
        typer.Option(metavar="Z X Y", help="The file's axes of depth, probe step, and y or turn."),
    ] = (0, 1, 2),
    variable: Annotated[
        list[str] | None, typer.Option(help="The volume in each file; repeat it for several.")
    ] = None,
    rf: Annotated[bool, typer.Option("--rf", help="A-scans are full waveforms.")] = False,
    baseline: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="An earlier scan to subtract; one for each file."),
    ] = None,
    saft_standoff_mm: Annotated[
        float | None, typer.Option(help="Focus by SAFT; the first sample lies this deep.")
    ] = None,
    registration_mm: Annotated[
        float | None, typer.Option(help="The error between channels: 2.5, or 0 for one alone.")
    ] = None,
    resel_mm: Annotated[
        Triple | None, typer.Option(metavar="Z X Y", help="In place of the measured size.")
    ] = None,
    channels: Annotated[int, typer.Option(help="For parts: the volumes of each part.")] = 1,
    model: Annotated[
        Literal["pooled", "leave_one_out", "pareto", "discrete"],
        typer.Option(help="The noise model. The paper's is pareto."),
    ] = "pooled",
    null: Annotated[
        Literal["exact", "importance", "sobol", "monte_carlo"],
        typer.Option(help="How the null distribution is found."),
    ] = "exact",
    independent: Annotated[
        bool, typer.Option("--independent", help="Take the channels to be independent.")
    ] = False,
    most: Annotated[int, typer.Option(help="The number of regions to list.")] = 100,
    out: Out = Path("resels-results"),
) -> None:
    """Fuse registered scans of a part, and rank its regions by severity."""
    given = dict(locals())
    from ndtbench.resels.command import inspect_volumes
    from ndtbench.terminal import conclude

    report = inspect_volumes(**given)
    conclude(report.indications, out, report.warnings)
