"""YAML that people write, checked against a model."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML

from ndtcore.errors import InputError, parsing
from ndtcore.io.limits import check_bytes

MAX_BYTES = 1_000_000


class Strict(BaseModel):
    """A section in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=BaseModel)


def read_yaml(path: Path) -> Any:
    """YAML 1.2, in which 5e6 is a number and a repeated key is an error."""
    with parsing(path, "a YAML file"):
        check_bytes(path.stat().st_size, MAX_BYTES, "a YAML file")
        return YAML(typ="safe", pure=True).load(path.read_bytes())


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
    cause = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "model_type":
        cause = "expected lines of `key: value`"
    elif problem["type"] != "value_error":
        cause += f", not {str(problem['input'])[:40]!r}"
    return f"{key}: {cause}" if key else str(cause)
