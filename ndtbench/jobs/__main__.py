"""Run one step. Its last line on failure is the cause, which the workflow repeats at the end."""

import importlib
import json
import sys
import traceback

from ndtbench.parquet import Run
from ndtcore.errors import InputError


def main(step: str, spec: str) -> int:
    arguments = json.loads(spec)
    run = Run(arguments.pop("seed"), arguments.pop("scale"))
    where = "".join(
        f"{key} {arguments[key]}, " for key in ("study", "condition") if key in arguments
    )
    try:
        importlib.import_module(f"ndtbench.jobs.{step}").main(run, **arguments)
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        if cause := error.__cause__ if expected else error:
            traceback.print_exception(cause)
        message = " ".join((str(error) if expected else repr(error)).split())
        print(f"error: {where}{message}", file=sys.stderr)
        return 1
    return 0


sys.exit(main(*sys.argv[1:]))
