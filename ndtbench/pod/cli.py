"""`ndtbench pod`."""

import math
from pathlib import Path
from typing import Annotated, Literal

import typer

from ndtbench.options import DecimalMark, Out, Sheet

app = typer.Typer()
_REPEAT = "Give it again for each column of repeated readings."


@app.command()
def pod(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or Excel table.")],
    size: Annotated[str, typer.Option(metavar="COLUMN", help="Flaw size, in any unit.")],
    hit: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help=f"1 or 0. {_REPEAT}")
    ] = None,
    response: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help=f"Signal. {_REPEAT}")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="The response that counts as found.")
    ] = None,
    floor: Annotated[
        float, typer.Option(help="Responses at or under this are censored.")
    ] = -math.inf,
    ceiling: Annotated[
        float, typer.Option(help="Responses at or over this are censored.")
    ] = math.inf,
    flaw: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Names a flaw that has several rows.")
    ] = None,
    link: Annotated[Literal["logit", "probit"], typer.Option(help="For hit/miss data.")] = "logit",
    log_size: Annotated[bool, typer.Option("--log-size/--linear-size")] = True,
    log_response: Annotated[bool, typer.Option("--log-response/--linear-response")] = False,
    handbook: Annotated[
        bool, typer.Option("--handbook", help="Bound a90 as MIL-HDBK-1823A does.")
    ] = False,
    sheet: Sheet = None,
    decimal: DecimalMark = None,
    out: Out = Path("pod-results"),
) -> None:
    """Fit probability of detection against flaw size: a50, a90 and a90/95."""
    from ndtbench.pod.command import read_readings, write_pod
    from ndtbench.terminal import conclude

    readings = read_readings(
        file,
        size=size,
        hit=hit or (),
        response=response or (),
        threshold=threshold,
        floor=floor,
        ceiling=ceiling,
        flaw=flaw,
        link=link,
        log_size=log_size,
        log_response=log_response,
        sheet=sheet,
        decimal=decimal,
    )
    conclude(write_pod(readings, out=out, handbook=handbook, size_label=size), out)
