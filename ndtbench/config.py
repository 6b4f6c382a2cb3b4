"""The schema of a run's configuration and of its studies."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    BeforeValidator,
    Field,
    JsonValue,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from ndtbench.locations import RULES
from ndtcore.errors import InputError, blaming
from ndtcore.io.documents import Strict, read_yaml, validated

Scale: TypeAlias = Literal["smoke", "standard", "paper"]
Output: TypeAlias = Literal["located", "score", "profile"]
Kind: TypeAlias = Literal["published", "ours", "floor", "oracle", "user"]
Parameters: TypeAlias = dict[str, JsonValue]

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.+-]{0,79}$")]
Function = Annotated[str, StringConstraints(pattern=r"^.+:[A-Za-z_]\w*$")]
_TAKEN = {"reference", "logs", "speed"}  # folders of results/


def _expand(entry: object) -> object:
    return {"function": entry} if isinstance(entry, str) else entry


class Call(Strict):
    """`package.module:function` or `file.py:function`, and its keyword arguments."""

    function: Function
    parameters: Parameters = {}


class Method(Call):
    kind: Kind = "user"
    conditions: list[str] | None = None


class Panel(Call):
    caption: str = ""


class Study(Strict):
    """See docs/studies.md."""

    title: str = ""
    description: str = ""
    paper: str = ""
    origin: Literal["simulated", "measured", "mixed"]
    output: Output = "located"
    specimens: Function | None = None
    parameters: Parameters = {}
    data: list[str] = []
    files: dict[str, str] = {}
    replicates: PositiveInt = 1
    tolerance_mm: PositiveFloat = 1.5
    conditions: dict[Name, Parameters] = {"default": {}}
    methods: dict[str, Annotated[Method, BeforeValidator(_expand)]] = {}
    metrics: list[str] = []
    versus: list[str] | None = None
    tables: dict[Name, Annotated[Call, BeforeValidator(_expand)]] = {}
    panels: dict[Name, Annotated[Panel, BeforeValidator(_expand)]] = {}
    claims: Function | None = None
    speed: Function | None = None
    cite: list[str] = []

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if bool(self.specimens) != bool(self.methods) or bool(self.methods) != bool(self.metrics):
            raise ValueError("specimens, methods and metrics go together: give all or none")
        for name in self.versus or ():
            if name not in self.methods:
                raise ValueError(f"versus names {name}, which is not a method")
        return self

    def methods_in(self, condition: str) -> dict[str, Method]:
        return {
            name: method
            for name, method in self.methods.items()
            if method.conditions is None or condition in method.conditions
        }


class Config(Strict):
    scale: Scale = "standard"
    seed: Annotated[int, Field(ge=0)] = 0
    only: Annotated[
        list[str] | None, BeforeValidator(lambda v: v.split(",") if isinstance(v, str) else v)
    ] = None
    studies: dict[Name, dict[str, Any] | None] = {}


def merged(base: Any, overlay: Any) -> Any:
    """Mappings merge, an entry set to null is dropped, and anything else is replaced."""
    if not isinstance(overlay, Mapping):
        return overlay
    result = dict(base) if isinstance(base, Mapping) else {}
    for key, value in overlay.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), value)
    return result


def built_in_studies() -> dict[str, Any]:
    return {path.stem: read_yaml(path) for path in sorted((RULES / "studies").glob("*.yaml"))}


def load_config(
    files: Iterable[Path], options: Mapping[str, Any]
) -> tuple[Config, dict[str, Study]]:
    """The user's files and then their `--config` options, over our studies at the chosen scale."""
    layers = [*((str(path), read_yaml(Path(path)) or {}) for path in files), ("--config", options)]
    settings: dict[str, Any] = {}
    overlays = [built_in_studies()]
    for source, layer in layers:
        with blaming(source):
            overlays.append(validated(Config, layer).studies)
        settings |= layer
    config = validated(Config, settings)
    documents: dict[str, Any] = {}
    with blaming(", ".join(source for source, layer in layers if layer) or RULES):
        for overlay in overlays:
            for name, document in overlay.items():
                with blaming(f"study {name}"):
                    _apply(documents, name, document, config.scale)
        if unknown := set(config.only or ()) - documents.keys():
            raise InputError(f"only: no study is named {min(unknown)}; there are {list(documents)}")
        return config, {name: _study(name, document) for name, document in documents.items()}


def _apply(documents: dict[str, Any], name: str, document: Any, scale: Scale) -> None:
    if document is None:
        documents.pop(name, None)
        return
    if name not in documents and "origin" not in document:
        raise InputError(f"a new study needs `origin`; those to add to are {list(documents)}")
    scales = validated(_Scales, {"scales": document.get("scales", {})}).scales
    plain = {key: value for key, value in document.items() if key != "scales"}
    for layer in (plain, scales.get(scale, {})):
        documents[name] = merged(_spelt_out(documents.get(name, {})), _spelt_out(layer))


class _Scales(Strict):
    scales: dict[Scale, dict[str, Any]]


def _spelt_out(document: dict[str, Any]) -> dict[str, Any]:
    """So that an overlay can set the parameters of a function that was named in short."""
    sections = (
        key for key in ("methods", "tables", "panels") if isinstance(document.get(key), dict)
    )
    return document | {key: {n: _expand(e) for n, e in document[key].items()} for key in sections}


def _study(name: str, document: Any) -> Study:
    with blaming(f"study {name}"):
        if name in _TAKEN:
            raise InputError("this name is taken by a folder of results/")
        study = validated(Study, document)
        for label, method in study.methods.items():
            if method.kind == "user" and (
                unknown := set(method.conditions or ()) - study.conditions.keys()
            ):
                raise InputError(f"method {label}: no condition is named {min(unknown)}")
        return study
