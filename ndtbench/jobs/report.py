"""The report, which opens offline, and the BibTeX of the papers and data that the run used."""

import re
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ndtbench.config import Study
from ndtbench.datasets import catalogue
from ndtbench.layout import RESULTS
from ndtbench.leaderboards import leaderboards, short_tables
from ndtbench.locations import PACKAGE, RULES
from ndtbench.outputs import staged
from ndtbench.parquet import Run, read_provenance, read_results
from ndtbench.results import StudyResults


def main(run: Run, studies: list[str], skipped: dict[str, str]) -> None:
    sections = [_section(name) for name in studies]
    templates = Environment(
        loader=FileSystemLoader(PACKAGE / "templates"), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("index.html").render(
        run=run,
        claims=read_results(RESULTS / "claims.parquet").to_dict("records"),
        sections=sections,
        skipped=skipped,
    )
    cited = {"ndtbench"}
    for section in sections:
        cited |= {
            section["study"].paper,
            *section["study"].cite,
            *(d.cite for d in section["data"]),
        }
    with staged(RESULTS) as scratch:
        (scratch / "index.html").write_text(page, encoding="utf-8")
        (scratch / "references.bib").write_text(_bibliography(cited), encoding="utf-8")


def _section(name: str) -> dict[str, Any]:
    folder = RESULTS / name
    study = Study.model_validate_json((folder / "study.json").read_bytes())
    results = StudyResults(folder, study)
    return {
        "name": name,
        "study": study,
        "leaderboards": leaderboards(results),
        "tables": short_tables(results),
        "data": [catalogue()[key] for key in study.data],
        "provenance": read_provenance(folder / "claims.parquet"),
    }


def _bibliography(keys: set[str]) -> str:
    entries = (RULES / "references.bib").read_text(encoding="utf-8").strip().split("\n\n")
    return "\n\n".join(e for e in entries if re.split("[{,]", e)[1] in keys) + "\n"
