"""The door through which every method is called, and the contract that it must keep."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from ndtbench.config import Output
from ndtbench.plugins import check_call, running
from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.indications import Indications
from ndtcore.specimen import Inputs, Specimen

Result: TypeAlias = Indications | Array
"""A profile, or indications. One score for a part is one indication with no coordinates."""


class ContractError(InputError):
    """A method broke the contract."""

    def __init__(self, clause: str) -> None:
        super().__init__(f"broke the contract: {clause}")


def run_method(
    method: Callable[..., Any],
    train: Sequence[Specimen],
    test: Sequence[Specimen],
    rng: np.random.Generator,
    *,
    name: str,
    output: Output,
    parameters: Mapping[str, Any],
    oracle: bool = False,
) -> list[Result]:
    """One checked result for each test specimen, whose truth the method does not see."""
    shown = [replace(specimen, data=_visible(specimen.data, oracle)) for specimen in train]
    inputs = [_visible(specimen.data, oracle) for specimen in test]
    axes = next((len(f.position) for s in (*train, *test) for f in s.flaws), None)
    with running(f"method {name}"):
        check_call(method, shown, inputs, rng, **parameters)
        returned = method(shown, inputs, rng, **parameters)
        if not isinstance(returned, Iterable):
            kind = type(returned).__name__
            raise ContractError(f"it must give one result for each test input, not one {kind}")
        answers = iter(returned)
        results = [_checked(a, s, output, axes) for s, a in zip(test, answers, strict=False)]
        if len(results) < len(test) or list(islice(answers, 1)):
            count = len(results) if len(results) < len(test) else "more"
            raise ContractError(
                f"it must give one result for each of {len(test)} test inputs, not {count}"
            )
    return results


def _visible(data: Inputs, oracle: bool) -> Inputs:
    return {key: array for key, array in data.items() if oracle or not key.startswith("law_")}


def _checked(answer: Any, specimen: Specimen, output: Output, axes: int | None) -> Result:
    if output == "profile":
        return _numbers(answer, np.asarray(specimen.profile).shape, "a profile")
    if output == "score":
        score, p_value = (
            answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, None)
        )
        claimed = None if p_value is None else _p_values(p_value, ())[None]
        return Indications(np.empty((1, 0)), _numbers(score, (), "a score")[None], claimed)
    if not isinstance(answer, Indications):
        kind = type(answer).__name__
        raise ContractError(f"each result must be Indications, such as `peaks` returns, not {kind}")
    count = np.size(answer.score)
    if not count:
        return Indications(np.empty((0, axes or 0)), np.empty(0))
    position = _numbers(answer.position, (count, axes or np.shape(answer.position)[-1]), "position")
    claimed = None if answer.p_value is None else _p_values(answer.p_value, (count,))
    return Indications(position, _numbers(answer.score, (count,), "score"), claimed)


def _numbers(value: Any, shape: tuple[int, ...], what: str) -> Array:
    array = np.array(value)
    if array.dtype.kind not in "biuf":
        raise ContractError(f"{what} must be real numbers, not {array.dtype}")
    if array.shape != shape:
        raise ContractError(f"{what} must have the shape {shape}, not {array.shape}")
    if not np.isfinite(array).all():
        raise ContractError(f"{what} must be finite, with no NaN")
    return array.astype(float)


def _p_values(value: Any, shape: tuple[int, ...]) -> Array:
    array = _numbers(value, shape, "p_value")
    if array.min() < 0 or array.max() > 1:
        raise ContractError("p_value must lie between 0 and 1")
    return array
