import numpy as np
import pytest
from scipy import special

from ndtbench.conformance import check_method, check_on_source
from ndtbench.contract import run_method
from ndtcore.errors import InputError
from ndtcore.indications import Indications
from ndtcore.multiview import methods
from ndtcore.specimen import Flaw, Specimen


def parts(rng):
    return [Specimen({"x": rng.standard_normal(1), "law_mean": np.zeros(1)}) for _ in range(100)]


def each(answer):
    return lambda train, test, rng: [answer for _ in test]


def raises(train, test, rng):
    yield 1 / 0


@pytest.mark.parametrize(
    ("method", "output", "cause"),
    [
        (raises, "score", r"raised ZeroDivisionError: .*test_contract.py, line \d+"),
        (lambda train, test: [], "score", "too many positional arguments"),
        (lambda train, test, rng: None, "score", "one result for each test input"),
        (lambda train, test, rng: [1], "score", "each of 2 test inputs, not 1"),
        (lambda train, test, rng: [1, 2, 3], "score", "each of 2 test inputs, not more"),
        (each(np.nan), "score", "no NaN"),
        (each([1, 2]), "score", r"shape \(\), not \(2,\)"),
        (each((1, 1.5)), "score", "between 0 and 1"),
        (each(np.zeros(4)), "profile", r"shape \(3,\)"),
        (each(np.zeros((5, 5))), "located", "must be Indications"),
        (each(Indications(np.zeros((1, 3)), np.ones(1))), "located", r"position .* \(1, 2\)"),
    ],
)
def test_a_broken_contract_is_named_with_the_method(method, output, cause):
    test = [Specimen({}, [Flaw((0, 0))], np.zeros(3))] * 2
    with pytest.raises(InputError, match=f"method mine.*{cause}"):
        run_method(
            method, [], test, np.random.default_rng(), name="mine", output=output, parameters={}
        )


@pytest.mark.parametrize("oracle", [False, True])
def test_only_an_oracle_sees_the_law(oracle):
    def peek(train, test, rng):
        return ["law_mean" in part or "law_mean" in train[0].data for part in test]

    rng = np.random.default_rng(0)
    seen = run_method(
        peek, parts(rng), parts(rng), rng, name="", output="score", parameters={}, oracle=oracle
    )
    assert seen[0].score == [oracle]


def z_test(train, test, rng, scale=1.0):
    return [(part["x"][0], special.ndtr(-scale * part["x"][0])) for part in test]


def scribbles(train, test, rng):
    test[0]["x"] += 1
    return np.zeros(len(test))


def test_an_honest_method_conforms():
    check_on_source(z_test, parts, output="score")


@pytest.mark.parametrize(
    ("method", "parameters", "cause"),
    [
        (scribbles, {}, "alter its inputs"),
        (lambda train, test, rng: np.random.default_rng().uniform(size=len(test)), {}, "same seed"),
        (z_test, {"scale": 2.0}, "uniform"),
        (z_test, {"scale": 0.3}, "uniform"),
    ],
)
def test_controls_do_not_conform(method, parameters, cause):
    with pytest.raises(InputError, match=cause):
        check_on_source(method, parts, output="score", parameters=parameters)


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        (methods.fuse, {"rule": "fisher"}),
        (methods.fuse, {"rule": "tippett"}),
        (methods.fuse_as_published, {"rule": "fisher"}),
        (methods.single_view, {}),
        (methods.oracle, {}),
    ],
)
def test_our_novelty_detectors_conform(method, parameters):
    check_method(
        method,
        "multiview_novelty",
        parameters=parameters,
        examples=1,
        oracle=method is methods.oracle,
    )
