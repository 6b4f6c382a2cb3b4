import inspect
import json
from pathlib import Path

import pytest

from ndtbench.config import load_config
from ndtbench.metrics import metrics_named
from ndtbench.plan import make_plan
from ndtbench.plugins import load
from ndtcore.errors import InputError


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sclae: smoke", "unknown key sclae .did you mean scale"),
        ("scale: huge", "scale: Input should be"),
        ("only: [bristle]", "no study is named bristle"),
        ("seed: 1\nseed: 2", "duplicate key"),
        ("studies: {bristle: {methods: {a: 'a.py:b'}}}", "a new study needs `origin`"),
        ("studies: {bristol: {method: {a: 'a.py:b'}}}", "unknown key method"),
        (
            "studies: {bristol: {methods: {a: {function: 'a.py:b', conditions: [x]}}}}",
            "no condition",
        ),
        ("studies: {bristol: {conditions: {../up: {}}}}", "should match pattern"),
    ],
)
def test_a_mistake_in_the_configuration_is_an_error(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.yaml: .*{cause}"):
        load_config([tmp_path / "mine.yaml"], {})


@pytest.mark.parametrize("scale", ["smoke", "standard", "paper"])
def test_every_study_is_valid_at_every_scale(scale):
    _, studies = load_config([], {"scale": scale})
    assert all(metrics_named(name) for study in studies.values() for name in study.metrics)
    for study in studies.values():
        calls = [*study.methods.values(), *study.tables.values(), *study.panels.values()]
        sources = [study.parameters | varied for varied in study.conditions.values()]
        named = [(call.function, call.parameters) for call in calls]
        for function, parameters in named + [
            (study.specimens, p) for p in sources if study.specimens
        ]:
            inspect.signature(load(function)).bind_partial(**parameters)


def test_a_users_settings_outrank_the_scale_and_exponents_are_numbers(tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "studies: {multiview_pod: {parameters: {clean: 77, snr: 5e0}}}"
    )
    parameters = load_config([tmp_path / "mine.yaml"], {"scale": "smoke"})[1][
        "multiview_pod"
    ].parameters
    assert (parameters["clean"], parameters["snr"]) == (77, 5.0)


def test_a_job_depends_on_the_source_that_it_uses_and_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("def detect():\n    from helper import thing")
    Path("helper.py").write_text("from ndtcore.multiview import fusion")
    Path("mine.yaml").write_text("studies: {multiview_pod: {methods: {m: 'mine.py:detect'}}}")
    plan = make_plan([Path("mine.yaml")], {"only": "multiview_pod"})

    def names(job):
        return {Path(file).name for file in job.inputs}

    theirs, simulate = (
        plan.detect("multiview_pod", "default", "mine.py"),
        plan.simulate("multiview_pod", "default"),
    )
    assert {"mine.py", "helper.py", "combination.py", "requirements.lock"} <= names(theirs)
    assert "calibration.py" not in names(theirs)
    assert "speckle.py" in names(simulate) and not {"mine.py", "fusion.py"} & names(simulate)
    assert "methods" not in json.loads(simulate.spec)
