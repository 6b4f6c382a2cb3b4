"""The detectors as methods of a study, and the metric that ranks them."""

import numpy as np
import pandas as pd
import pytest

from ndtbench import conformance
from ndtbench.resels import sources
from ndtbench.resels.metrics import matched, pfa_at_pod90
from ndtbench.specimen_store import Stored
from ndtbench.trials import Trial, truth_of
from ndtcore.errors import InputError
from ndtcore.resels import methods
from ndtcore.resels.field import field_of
from ndtcore.resels.fusion import fuse
from ndtcore.specimen import Flaw, Specimen


def small_discs(discs, **settings):
    return lambda rng: list(sources.specimens(rng, discs=discs, rows=3, columns=12, **settings))


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        (methods.dfd, {}),
        (methods.dfd, {"null": "importance", "regions": 5}),
        (methods.dfd, {"model": "leave_one_out"}),
        (methods.dfd_pooled, {}),
        (methods.logical_and, {}),
        (methods.logical_or, {}),
        (methods.single_channel, {}),
        (methods.amplitude_threshold, {}),
        (methods.oracle, {}),
    ],
)
def test_methods_keep_the_contract(method, parameters):
    source = small_discs(1, flaws=2, strength=5, seen_by=2)
    options = {"examples": 1, "null_specimens": 0, "oracle": method is methods.oracle}
    conformance.check_on_source(method, source, output="located", parameters=parameters, **options)


def test_our_p_values_hold_for_a_whole_disc_and_the_papers_fail_on_dependent_channels():
    options = {"output": "located", "examples": 1, "null_specimens": 40, "conservative_ok": True}
    source = small_discs(2, flaws=0, rho=0.2)
    conformance.check_on_source(methods.dfd_pooled, source, **options)
    with pytest.raises(InputError, match="uniform"):
        conformance.check_on_source(methods.dfd, source, **options)


@pytest.mark.parametrize(("seen_by", "strength", "gain"), [(2, 5.74, 10), (3, 3.68, 2)])
def test_the_pool_makes_fewer_false_calls_at_pod_90(seen_by, strength, gain):
    (disc,) = sources.specimens(
        np.random.default_rng(1),
        discs=1,
        rows=8,
        columns=80,
        flaws=150,
        seen_by=seen_by,
        strength=strength,
    )
    field = field_of(disc.data)
    flawed = np.isin(
        field.position @ [1, np.e, np.pi],
        np.array([flaw.position for flaw in disc.flaws]) @ [1, np.e, np.pi],
    )
    ours, paper = (
        (log_p[~flawed] <= np.quantile(log_p[flawed], 0.9)).sum()
        for log_p in (fuse(field).log_p, fuse(field, model="pareto", dependent=False).log_p)
    )
    assert flawed.sum() == 150 and gain * max(ours, 1) <= paper


def test_pfa_at_pod90_on_a_list_that_can_be_counted():
    """Nine of ten flaws score 2 or more, as do three false calls. One call is a flaw's echo."""
    specimen = Specimen({}, [Flaw((x, 0.0, 0.0)) for x in range(10)], np.array([400, 600]))
    x, score = [*range(10), 20, 21, 22, 23, 0.005], [*range(1, 11), 1.5, 2, 3, 11, 50]
    places = {"position_0": x, "position_1": 0.0, "position_2": 0.0}
    calls = pd.DataFrame({"specimen": 0, "score": score} | places)
    trial = Trial(truth_of(Stored([specimen], [0]), 1.5e-3), calls)
    values, resels = pfa_at_pod90.compute(trial, None)
    assert (values[0], resels) == (0.003, 1000)
    assert matched(trial).ranks[-1] == 3
