"""The command line. Commands import their work when they run, so that --help is quick."""

import importlib
import os
import sys

import typer

from ndtbench.compiled_code import clear_if_damaged
from ndtbench.locations import PACKAGE, WORKFLOW
from ndtcore.errors import InputError

app = typer.Typer(
    help="A benchmark for flaw detection in non-destructive testing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    options_metavar="[SNAKEMAKE OPTIONS]",
)
def run(context: typer.Context) -> None:
    """Run the workflow, writing results/ in the current folder.

    Options go to Snakemake, such as: --cores 8 --configfile mine.yaml --config scale=smoke
    """
    # A user's own --cores comes later, and so takes the place of this one.
    options = ["--cores", "all", "--snakefile", str(WORKFLOW / "Snakefile"), *context.args]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *options])


for _commands in sorted(PACKAGE.glob("*/cli.py")):
    app.add_typer(importlib.import_module(f"ndtbench.{_commands.parent.name}.cli").app)


def main() -> None:
    try:
        app()
    except Exception as error:
        advice = clear_if_damaged(error)
        if not (advice or isinstance(error, InputError | OSError)):
            raise
        sys.exit(f"error: {advice or error}")
