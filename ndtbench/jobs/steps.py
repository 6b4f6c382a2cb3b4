"""Run one step of the workflow in this process."""

import importlib
import json
import traceback

from ndtbench.compiled_code import clear_if_damaged
from ndtbench.parquet import Run
from ndtcore.errors import InputError


def run_step(step: str, spec: str) -> str | None:
    """Returns the cause of a failure, in one line."""
    arguments = json.loads(spec)
    run = Run(arguments.pop("seed"), arguments.pop("scale"))
    where = "".join(
        f"{key} {arguments[key]}, " for key in ("study", "condition") if key in arguments
    )
    try:
        importlib.import_module(f"ndtbench.jobs.{step}").main(run, **arguments)
    except Exception as error:
        if advice := clear_if_damaged(error):
            return f"error: {where}{advice}"
        expected = isinstance(error, InputError | OSError)
        if cause := error.__cause__ if expected else error:
            traceback.print_exception(cause)
        return f"error: {where}" + " ".join((str(error) if expected else repr(error)).split())
    return None
