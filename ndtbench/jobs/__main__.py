"""Run one step. Its last line on failure is the cause, which the workflow repeats at the end."""

import gc
import importlib
import json
import sys
import traceback

from ndtcore.errors import InputError


def main(step: str, spec: str) -> int:
    from ndtbench.parquet import Run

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


# Most jobs are short, and would spend a fifth of their time collecting the libraries' objects.
gc.set_threshold(100_000)
status = main(*sys.argv[1:])
gc.freeze()
sys.exit(status)
