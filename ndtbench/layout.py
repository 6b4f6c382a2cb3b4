"""Where a study's files go under results/."""

import hashlib
import re
from pathlib import Path

from ndtbench.config import Method, Study

RESULTS = Path("results")


def specimen_folder(study_folder: Path, condition: str) -> Path:
    return study_folder / "specimens" / condition


def method_batches(study: Study, condition: str) -> dict[str, dict[str, Method]]:
    """Methods from one source file run in one job: an edit to that file reruns them all anyway."""
    batches: dict[str, dict[str, Method]] = {}
    for name, method in study.methods_in(condition).items():
        place = method.function.rpartition(":")[0]
        if not re.fullmatch(r"[A-Za-z0-9][\w.]{0,99}", place, re.ASCII):
            place = hashlib.sha256(place.encode()).hexdigest()[:12]
        batches.setdefault(place, {})[name] = method
    return batches


def score_files(study_folder: Path, study: Study, condition: str) -> list[Path]:
    folder = study_folder / "scores" / condition
    return [folder / f"{batch}.parquet" for batch in method_batches(study, condition)]
