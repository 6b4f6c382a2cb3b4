"""Time our kernels beside their peers."""

from dataclasses import astuple

from ndtbench.columns import table_of
from ndtbench.layout import RESULTS
from ndtbench.parquet import Run, write_results
from ndtbench.plugins import load, running
from ndtbench.seeds import generator


def main(run: Run, functions: list[str]) -> None:
    rows = []
    for function in functions:
        with running(function):
            for timing in load(function)(generator(run.seed, function), run.scale):
                rows.append((*astuple(timing), timing.peer_seconds / timing.seconds))
                print(
                    f"{timing.task}, {timing.size}: {rows[-1][-1]:.1f}x {timing.peer}", flush=True
                )
    write_results(table_of("speed", rows), RESULTS / "speed.parquet", run)
