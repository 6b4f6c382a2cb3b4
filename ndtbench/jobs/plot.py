"""A study's figure panels, LaTeX tables and claims."""

from pathlib import Path
from typing import Any

from ndtbench.columns import table_of
from ndtbench.config import Study
from ndtbench.figures.style import journal_style, save
from ndtbench.latex import study_tables
from ndtbench.layout import RESULTS
from ndtbench.outputs import replacing, staged
from ndtbench.parquet import Run, write_results
from ndtbench.plugins import call, load, running
from ndtbench.results import StudyResults


def main(
    run: Run, study: str, settings: dict[str, Any], colours: dict[str, int], files: dict[str, str]
) -> None:
    chosen = Study.model_validate(settings)
    paths = {name: Path(path) for name, path in files.items()}
    results = StudyResults(RESULTS / study, chosen, colours, paths)
    with staged(results.folder / "figures") as scratch, journal_style():
        for name, panel in settings["panels"].items():
            with running(f"panel {name}"):
                save(call(panel, {}, results), scratch / name)
    with staged(results.folder / "latex") as scratch:
        for name, source in study_tables(results).items():
            (scratch / f"{name}.tex").write_text(source, encoding="utf-8")
    with running("claims"):
        claims = list(load(chosen.claims)(results)) if chosen.claims else []
    rows = ((chosen.paper, c.claim, c.published, c.measured, c.verdict) for c in claims)
    write_results(table_of("claims", rows), results.folder / "claims.parquet", run)
    with replacing(results.folder / "study.json") as scratch:
        scratch.write_text(chosen.model_dump_json(indent=1), encoding="utf-8")
