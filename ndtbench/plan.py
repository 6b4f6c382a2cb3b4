"""What the workflow will do: each job's inputs, and the slice of the configuration that it gets.

Snakemake reruns a job when either changes, so both are kept as narrow as they can be.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ndtbench import datasets
from ndtbench.config import Call, Config, Panel, Study, load_config
from ndtbench.dependencies import source_files
from ndtbench.layout import RESULTS, method_batches, score_files, specimen_folder
from ndtbench.locations import PACKAGE, REFERENCE, RULES
from ndtcore.errors import InputError, blaming

_LEADERBOARD = Panel(
    function="ndtbench.figures.leaderboard:leaderboard", caption="Estimates and 95% intervals."
)


@dataclass(frozen=True)
class Job:
    inputs: list[str]
    spec: str


@dataclass(frozen=True)
class Plan:
    """`studies` are those that will run, and `skipped` says why each of the others cannot."""

    config: Config
    studies: dict[str, Study]
    files: dict[str, dict[str, Path]]
    skipped: dict[str, str]
    colours: dict[str, dict[str, int]]

    def _job(self, step: str, code: Iterable[str], inputs: Iterable[object], **spec: Any) -> Job:
        spec |= {"seed": self.config.seed, "scale": self.config.scale}
        sources = source_files(f"ndtbench.jobs.{step}", *code)
        return Job([*map(str, inputs), *sources], json.dumps(spec, default=_plain))

    def simulate(self, study: str, condition: str) -> Job:
        chosen, files = self.studies[study], self.files[study]
        parameters = chosen.parameters | chosen.conditions[condition]
        source = Call(function=str(chosen.specimens), parameters=parameters)
        spec = {"source": source, "files": files, "replicates": chosen.replicates}
        return self._job(
            "simulate",
            [source.function],
            _within(files),
            study=study,
            condition=condition,
            output=chosen.output,
            **spec,
        )

    def detect(self, study: str, condition: str, batch: str) -> Job:
        chosen = self.studies[study]
        methods = method_batches(chosen, condition)[batch]
        folder = specimen_folder(RESULTS / study, condition)
        code = [method.function for method in methods.values()]
        spec = {"study": study, "condition": condition, "batch": batch, "output": chosen.output}
        inputs = [folder / "truth.parquet", folder / "arrays.bin"]
        return self._job("detect", code, inputs, methods=methods, **spec)

    def tabulate(self, study: str, table: str) -> Job:
        call, files = self.studies[study].tables[table], self.files[study]
        spec = {"study": study, "table": table, "call": call, "files": files}
        return self._job("tabulate", [call.function], _within(files), **spec)

    def score(self, study: str) -> Job:
        chosen = self.studies[study]
        needed = {
            "origin",
            "specimens",
            "tolerance_mm",
            "conditions",
            "methods",
            "metrics",
            "versus",
        }
        scores = [f for c in chosen.conditions for f in score_files(RESULTS / study, chosen, c)]
        settings = chosen.model_dump(include=needed)
        return self._job("score", _own_metrics(chosen), scores, study=study, settings=settings)

    def plot(self, study: str) -> Job:
        chosen = self.studies[study]
        code = [panel.function for panel in chosen.panels.values()] + _own_metrics(chosen)
        tables = [
            *(f"tables/{name}" for name in chosen.tables),
            *(["summary", "differences"] if chosen.methods else []),
        ]
        # Panels read raw scores too, which can change while the summary does not.
        scores = [f for c in chosen.conditions for f in score_files(RESULTS / study, chosen, c)]
        inputs = [*(RESULTS / study / f"{table}.parquet" for table in tables), *scores]
        spec = {"settings": chosen, "colours": self.colours[study], "files": self.files[study]}
        return self._job(
            "plot", [*code, *filter(None, [chosen.claims])], inputs, study=study, **spec
        )

    def collect(self) -> Job:
        compared = [name for name, study in self.studies.items() if study.methods]
        parts = {
            table: [RESULTS / name / f"{table}.parquet" for name in names]
            for table, names in [
                ("summary", compared),
                ("differences", compared),
                ("claims", self.studies),
            ]
        }
        return self._job("collect", [], [f for files in parts.values() for f in files], parts=parts)

    def report(self) -> Job:
        tables = [RESULTS / f"{table}.parquet" for table in ("summary", "differences", "claims")]
        figures = [RESULTS / name / "figures" for name in self.studies]
        assets = [
            PACKAGE / "templates/index.html",
            RULES / "references.bib",
            RULES / "datasets.yaml",
        ]
        code = [metric for study in self.studies.values() for metric in _own_metrics(study)]
        # The studies go by file: together they are too long for a command line.
        settings = [RESULTS / name / "study.json" for name in self.studies]
        spec = {"studies": list(self.studies), "skipped": self.skipped}
        return self._job("report", code, [*tables, *figures, *settings, *assets], **spec)

    def compare(self) -> Job:
        if self.config.scale != "standard":
            raise InputError("the reference is of the standard scale: leave out `scale`")
        tables = "summary.parquet", "claims.parquet"
        return self._job("compare", [], [f / t for f in (RESULTS, REFERENCE) for t in tables])

    def speed(self) -> Job:
        functions = list(dict.fromkeys(s.speed for s in self.studies.values() if s.speed))
        return self._job("speed", functions, [], functions=functions)

    @property
    def notices(self) -> list[str]:
        return [f"Study {name} did not run: {reason}" for name, reason in self.skipped.items()]


def make_plan(config_files: Iterable[Path], options: Mapping[str, Any]) -> Plan:
    config, defined = load_config(config_files, options)
    studies, files, skipped = {}, {}, {}
    for name, study in defined.items():
        if config.only is None or name in config.only:
            with blaming(f"study {name}"):
                source_files(*_functions(study))  # a missing file or a syntax error stops here
                try:
                    files[name] = _files(study)
                    studies[name] = _with_leaderboard(study)
                except datasets.UnavailableError as error:
                    skipped[name] = str(error)
    return Plan(
        config, studies, files, skipped, {name: _colours(defined, name) for name in studies}
    )


def _functions(study: Study) -> list[str]:
    calls = [*study.methods.values(), *study.tables.values(), *study.panels.values()]
    named = [study.specimens, study.claims, *(call.function for call in calls)]
    return [*filter(None, named), *_own_metrics(study)]


def _files(study: Study) -> dict[str, Path]:
    if unknown := set(study.data) - datasets.catalogue().keys():
        raise InputError(f"no data set is named {min(unknown)}")
    files = {name: Path(path.replace("$RULES", str(RULES))) for name, path in study.files.items()}
    if missing := [path for path in files.values() if not path.exists()]:
        raise InputError(f"there is no file {missing[0]}")
    reasons = []
    for name in study.data:
        try:
            files[name] = datasets.fetch(datasets.catalogue()[name])
        except datasets.UnavailableError as error:
            reasons.append(str(error))
    if reasons:
        raise datasets.UnavailableError(" ".join(reasons))
    return files


def _within(files: Mapping[str, Path]) -> list[Path]:
    """A folder stands for the files in it, whose edits do not change its own date."""
    return [
        file
        for path in files.values()
        for file in (sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path])
    ]


def _with_leaderboard(study: Study) -> Study:
    panels = {"leaderboard": _LEADERBOARD} if study.methods else {}
    return study.model_copy(update={"panels": panels | study.panels})


def _colours(studies: Mapping[str, Study], name: str) -> dict[str, int]:
    """A method keeps its colour in all the studies of a paper, and users' methods come last."""
    siblings = [study for study in studies.values() if study.paper == studies[name].paper]
    methods = [pair for study in siblings for pair in study.methods.items()]
    order = [
        n for kinds in ({"published", "ours"}, {"user"}) for n, m in methods if m.kind in kinds
    ]
    numbers = {method: number for number, method in enumerate(dict.fromkeys(order))}
    return {method: numbers[method] for method in studies[name].methods if method in numbers}


def _own_metrics(study: Study) -> list[str]:
    return [metric for metric in study.metrics if ":" in metric]


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value.model_dump(mode="json")
