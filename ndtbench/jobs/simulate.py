"""Make or load a condition's specimens, and store them for every method to share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ndtbench.layout import RESULTS, specimen_folder
from ndtbench.parquet import Run
from ndtbench.plugins import call, running
from ndtbench.seeds import generator
from ndtbench.specimen_store import write_specimens
from ndtcore.errors import InputError
from ndtcore.specimen import Specimen


def main(
    run: Run,
    study: str,
    condition: str,
    output: str,
    source: dict[str, Any],
    files: dict[str, str],
    replicates: int,
) -> None:
    def specimens() -> Iterator[tuple[int, Specimen]]:
        for replicate in range(replicates):
            rng, tested = generator(run.seed, study, condition, replicate), False
            with running(f"source {source['function']}"):
                for specimen in call(source, files, rng):
                    _check(specimen, output)
                    tested |= specimen.role == "test"
                    yield replicate, specimen
                if not tested:
                    raise InputError("it gave no test specimens")

    write_specimens(specimens(), specimen_folder(RESULTS / study, condition), run)


def _check(specimen: object, output: str) -> None:
    if not isinstance(specimen, Specimen):
        raise InputError(f"it must yield Specimen objects, not {type(specimen).__name__}")
    if specimen.role not in {"train", "threshold", "test"}:
        raise InputError(f"a role is train, threshold or test, not {specimen.role!r}")
    if specimen.role == "threshold" and specimen.flaws:
        raise InputError("threshold specimens must be flaw-free")
    if output == "profile" and np.asarray(specimen.profile).ndim != 1:
        raise InputError("each specimen needs a one-dimensional profile")
    if output == "located" and not all(len(flaw.position) for flaw in specimen.flaws):
        raise InputError("each flaw needs a position; for one score per part, set `output: score`")
