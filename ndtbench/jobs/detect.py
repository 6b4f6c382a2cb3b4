"""Run methods on a condition's specimens, and keep their raw scores."""

from typing import Any

import pandas as pd

from ndtbench.config import Output
from ndtbench.contract import Result, run_method
from ndtbench.layout import RESULTS, specimen_folder
from ndtbench.parquet import Run, write_results
from ndtbench.plugins import load, running
from ndtbench.raw_scores import to_table
from ndtbench.seeds import generator
from ndtbench.specimen_store import read_specimens


def main(
    run: Run, study: str, condition: str, batch: str, output: Output, methods: dict[str, Any]
) -> None:
    stored = read_specimens(specimen_folder(RESULTS / study, condition))
    results: dict[str, dict[int, Result]] = {name: {} for name in methods}
    for replicate in sorted(set(stored.replicates)):
        own = {n: s for n, s in enumerate(stored.specimens) if stored.replicates[n] == replicate}
        train = [specimen for specimen in own.values() if specimen.role == "train"]
        numbers = [number for number, specimen in own.items() if specimen.role != "train"]
        # A source's order would give the truth away.
        generator(run.seed, study, condition, replicate, "order").shuffle(numbers)
        for name, method in methods.items():
            with running(f"method {name}"):
                function = load(method["function"])
            answers = run_method(
                function,
                train,
                [own[number] for number in numbers],
                generator(run.seed, study, condition, replicate, "method"),
                name=name,
                output=output,
                parameters=method["parameters"],
                oracle=method["kind"] == "oracle",
            )
            results[name] |= zip(numbers, answers, strict=True)
            stored.release()
    table = pd.concat(to_table(name, answers) for name, answers in results.items())
    write_results(table, RESULTS / study / "scores" / condition / f"{batch}.parquet", run)
