import numpy as np
import pandas as pd
import pytest

from ndtbench.config import load_config
from ndtbench.conformance import check_on_source
from ndtbench.resonance import metrics, sources
from ndtbench.resonance.published import TABLE_7
from ndtbench.specimen_store import Stored
from ndtbench.trials import Trial, truth_of
from ndtcore.resonance import methods
from ndtcore.resonance.protocols import Recipe


@pytest.fixture(scope="module")
def five():
    settings = {"excitation": "rc2", "severity_percent": 1, "damping": 0.3, "thinning": 4}
    return list(sources.five_wheels(np.random.default_rng(1), **settings))


@pytest.fixture(scope="module")
def unseen():
    counts = {"training": 40, "tuning": 1, "threshold": 2, "clean": 6, "flawed": 6}
    crack = {"severity_percent": 1, "damping": 0, "mode_scatter_percent": 0.03}
    rng = np.random.default_rng(1)
    return list(sources.unseen_wheels(rng, excitation="chirp", **crack, **counts))


@pytest.mark.parametrize("method", [methods.modal, methods.oracle])
def test_unheard_cracked_wheels_come_first(unseen, method):
    assert len({specimen.group for specimen in unseen}) == len(unseen)
    scores = list(method(unseen[:41], [s.data for s in unseen[43:]], None))
    assert min(scores[6:]) > max(scores[:6])


def test_the_floor_the_oracle_and_the_papers_protocol_conform(unseen, five):
    options = {"output": "score", "examples": 1}
    check_on_source(methods.chance, lambda _: unseen, **options)
    check_on_source(methods.oracle, lambda _: unseen, oracle=True, **options)
    recipe = {"classifier": "pca_residual", "options": {"rank": [2]}}
    check_on_source(methods.cross_validate, lambda _: five, parameters=recipe, **options)


@pytest.mark.parametrize(("classifier", "counted"), [("svm", 25), ("cnn", 5)])
def test_detectors_count_a_defective_recording_five_times(five, monkeypatch, classifier, counted):
    monkeypatch.setattr(methods, "classify", lambda _, test, rng, **recipe: rng.random(len(test)))
    train = [specimen for specimen in five if specimen.role == "train"]
    numbers = [number for number, specimen in enumerate(five) if specimen.role == "test"]
    test, rng = [five[number].data for number in numbers], np.random.default_rng(0)
    scores = methods.cross_validate(train, test, rng, classifier=classifier)
    truth = truth_of(Stored(five, [0] * len(five)), 1e-3)
    trial = Trial(truth, pd.DataFrame({"specimen": numbers, "score": scores}))
    ((flawed, clean),) = metrics.experiments(trial)
    assert (len(flawed), len(clean)) == (counted, 40)


@pytest.mark.parametrize("scale", ["standard", "paper"])
@pytest.mark.parametrize("name", ["cogwheel_paper", "cogwheel_unseen"])
def test_all_six_classifiers_run_and_every_cut_is_labelled(scale, name):
    study = load_config([], {"scale": scale})[1][name]
    first = study.methods_in(next(iter(study.conditions)))
    recipes = {n: Recipe(**m.parameters) for n, m in first.items() if m.kind == "published"}
    assert {recipe.classifier for recipe in recipes.values()} == set(TABLE_7)
    for method, recipe in recipes.items():
        assert method.removesuffix("_cut") == f"{recipe.classifier}_{recipe.features}"
        assert method.endswith("_cut") == bool({"epochs", "iterations"} & recipe.options.keys())
    if scale == "paper":
        assert len(recipes) == 12 and not any(method.endswith("_cut") for method in recipes)
