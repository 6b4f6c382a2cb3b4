"""A check that any method keeps the contract. Call `check_method` from a pytest test."""

import copy
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from scipy import special

from ndtbench import plugins
from ndtbench.config import Output, Scale
from ndtbench.contract import ContractError, Result, run_method
from ndtbench.plan import make_plan
from ndtbench.seeds import generator
from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.indications import Indications
from ndtcore.specimen import Specimen

Source = Callable[[np.random.Generator], Sequence[Specimen]]
_LEVELS = np.array([0.01, 0.05, 0.2, 0.5, 0.8])
_SIGNIFICANCE = 1e-4


def check_method(
    method: Callable[..., Any] | str,
    study: str,
    *,
    condition: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    config_files: Sequence[Path | str] = (),
    scale: Scale = "smoke",
    **options: Any,
) -> None:
    """Check a method on the specimens of a study's condition, by default its first.

    `options` are those of `check_on_source`.
    """
    plan = make_plan(map(Path, config_files), {"scale": scale, "only": [study]})
    if plan.skipped:
        raise InputError(plan.notices[0])
    chosen, files = (
        plan.studies[study],
        {name: str(path) for name, path in plan.files[study].items()},
    )
    varied = chosen.conditions[condition or next(iter(chosen.conditions))]
    source = {"function": chosen.specimens, "parameters": chosen.parameters | varied}
    check_on_source(
        plugins.load(method) if isinstance(method, str) else method,
        lambda rng: list(plugins.call(source, files, rng)),
        output=chosen.output,
        parameters=parameters,
        **options,
    )


def check_on_source(
    method: Callable[..., Any],
    source: Source,
    *,
    output: Output,
    parameters: Mapping[str, Any] | None = None,
    examples: int = 3,
    null_specimens: int = 300,
    tolerance: float = 1.5,
    conservative_ok: bool = False,
    oracle: bool = False,
) -> None:
    """Raise InputError unless the method is repeatable, leaves its inputs alone, and gives
    uniform p-values on flaw-free specimens if it gives any.

    The odds of p <= level may be off by the factor `tolerance`. With `conservative_ok`, as for a
    discrete or conformal p-value, they may be lower by any factor.
    """
    name = getattr(method, "__name__", repr(method))

    def run(train: list[Specimen], test: list[Specimen], seed: int) -> list[Result]:
        rng, given = generator(seed, "method"), parameters or {}
        return run_method(
            method, train, test, rng, name=name, output=output, parameters=given, oracle=oracle
        )

    def draw(seed: int) -> tuple[list[Specimen], list[Specimen]]:
        specimens = source(generator(seed, "source"))
        return [s for s in specimens if s.role == "train"], [
            s for s in specimens if s.role != "train"
        ]

    claims_p_values: list[bool] = []

    @settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.integers(0, 2**32))
    def is_repeatable(seed: int) -> None:
        original = draw(seed)
        lent = copy.deepcopy(original)
        first = run(*lent, seed)
        with plugins.running(f"method {name}"):
            if not _same(lent, original):
                raise ContractError("it must not alter its inputs")
        second = run(*lent, seed)
        with plugins.running(f"method {name}"):
            if not _same(first, second):
                raise ContractError("the same seed must give the same output: draw only from `rng`")
        claims_p_values.extend(isinstance(r, Indications) and r.p_value is not None for r in first)

    is_repeatable()
    p_values: list[float] = []
    for seed in range(null_specimens if any(claims_p_values) else 0):
        train, test = draw(seed)
        p_values += map(_least_p, run(train, [s for s in test if not s.flaws], seed))
        if len(p_values) >= null_specimens:
            break
    with plugins.running(f"method {name}"):
        check_uniform(np.array(p_values), tolerance=tolerance, conservative_ok=conservative_ok)


def check_uniform(
    p_values: Array, *, tolerance: float = 1.0, conservative_ok: bool = False
) -> None:
    """Binomial tests at several levels, each of which a uniform sample fails once in 10,000."""
    count = len(p_values)
    for level in _LEVELS if count else ():
        under = int((p_values <= level).sum())
        least, most = special.expit(special.logit(level) + np.log(tolerance) * np.array([-1, 1]))
        too_many = under > 0 and special.bdtrc(under - 1, count, most) < _SIGNIFICANCE
        too_few = special.bdtr(under, count, least) < _SIGNIFICANCE and not conservative_ok
        if too_many or too_few:
            raise ContractError(
                f"p-values must be uniform on flaw-free specimens, but {under} of {count} "
                f"are at or under {level}"
            )


def _least_p(result: Result) -> float:
    claimed = result.p_value if isinstance(result, Indications) else None
    return 1.0 if claimed is None else float(claimed.min())


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, Specimen | Indications):
        return _same(vars(first), vars(second))
    if isinstance(first, Mapping):
        return first.keys() == second.keys() and all(
            _same(first[key], second[key]) for key in first
        )
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(_same, first, second))
    if isinstance(first, np.ndarray):
        return bool(first.shape == second.shape and first.tobytes() == second.tobytes())
    return repr(first) == repr(second)
