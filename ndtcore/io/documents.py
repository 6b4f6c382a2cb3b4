"""YAML that people write, checked against a model."""

import reprlib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError

from ndtcore.errors import InputError, blaming, parsing
from ndtcore.io.limits import check_bytes
from ndtcore.io.text import read_text

MAX_BYTES = 1_000_000


class Strict(BaseModel):
    """A section in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=BaseModel)


def read_yaml(path: Path) -> Any:
    """YAML 1.2, in which 5e6 is a number and a repeated key is an error."""
    with parsing(path, "a YAML file"):
        check_bytes(path.stat().st_size, MAX_BYTES, "a YAML file")
        # Text pasted from a document has no-break spaces, which look like those that YAML needs.
        text = read_text(path, "a YAML file").replace("\u00a0", " ")
        try:
            return YAML(typ="safe", pure=True).load(text)
        except MarkedYAMLError as error:
            cause = " ".join(str(error.problem).split())
            if "'\\t'" in cause:
                cause = "YAML takes spaces, not tabs"
            raise InputError(f"line {error.problem_mark.line + 1}: {cause}") from None


def read_document(model: type[Model], path: Path) -> Model:
    with blaming(path):
        return validated(model, read_yaml(path))


def validated(model: type[Model], document: Any) -> Model:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        problems = error.errors()
        missing = [str(p["loc"][-1]) for p in problems if p["type"] == "missing"]
        known = [*missing, *model.model_fields]
        raise InputError("; ".join(_describe(p, known) for p in problems[:6])) from None


def _describe(problem: Mapping[str, Any], known: list[str]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        close = get_close_matches(str(problem["loc"][-1]).lower(), known, 1)
        return f"unknown key {key}" + (f" (did you mean {close[0]}?)" if close else "")
    if problem["type"] == "missing":
        return f"{key} is missing"
    if key and problem["input"] is None:
        return f"{key} has no value"
    cause = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "model_type":
        cause = "expected lines of `key: value`"
    elif problem["type"] != "value_error":
        given = problem["input"]  # aliases can make a list of a few lines endless to print
        shown = reprlib.repr(given) if isinstance(given, list | dict) else str(given)
        cause += f", not {shown[:40]!r}"
    return f"{key}: {cause}" if key else str(cause)
