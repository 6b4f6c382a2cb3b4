"""Our methods keep the contract, and the studies' pieces do what they say."""

import numpy as np
import pandas as pd
import pytest

from ndtbench.conformance import check_method, check_on_source
from ndtbench.hits import speed
from ndtbench.hits.claims import GrooveScores
from ndtbench.hits.exact_claims import kernel_claims, rule_claims
from ndtbench.hits.metrics import pod_at_p5
from ndtbench.hits.sources import specimens
from ndtbench.trials import Trial, Truth
from ndtcore.hits import methods
from ndtcore.hits.rules import RULES
from ndtcore.specimen import Flaw, Specimen
from ndtcore.stats.resampling import interval, resample

SMALL = {"diameter_mm": 15, "length_mm": 12, "samples": 3}


def test_robust_conforms_on_the_studys_own_specimens():
    check_method(methods.fuse, "ring_rules", parameters={"rule": "robust"}, examples=1)


@pytest.mark.parametrize("rule", RULES)
def test_the_papers_rules_conform(rule):
    def source(rng):
        return list(specimens(rng, flawed=1, clean=1, threshold=0, tuning=1, **SMALL))

    parameters = {"rule": rule, "kernels": [{"size": 1}, {"size": 2}]}
    check_on_source(methods.fuse, source, output="located", parameters=parameters, examples=1)


def test_shift_p_values_conform_on_rings_whose_sensors_share_nothing():
    def source(rng):
        return list(specimens(rng, flawed=0, clean=4, threshold=0, tuning=0, shared=0, **SMALL))

    options = {"examples": 1, "null_specimens": 120, "conservative_ok": True, "tolerance": 1}
    parameters = {"rule": "robust", "shifts": 22}
    check_on_source(methods.fuse, source, output="located", parameters=parameters, **options)


def test_training_rings_reject_a_kernel_far_smaller_than_the_registration_error():
    rng = np.random.default_rng(0)
    *train, test = specimens(rng, flawed=1, clean=0, threshold=0, tuning=2, **SMALL)
    tiny, usual = {"size": 0.2, "floor": False}, {"size": 2}
    chosen, alone = (
        next(methods.fuse(train, [test.data], rng, rule="product", kernels=kernels))
        for kernels in ([tiny, usual], [usual])
    )
    np.testing.assert_array_equal(chosen.score, alone.score)


def test_of_the_exact_claims_only_the_ratio_cap_fails():
    failed = [claim.claim for claim in (*kernel_claims(), *rule_claims()) if not claim.holds]
    assert failed == ["A size ratio of at most 3 gives Table 3 (section 3.4)"]


@pytest.mark.parametrize(("gain", "holds"), [(0.2, True), (-0.2, False), (0, None)])
def test_a_trends_verdict_follows_the_scores(gain, holds):
    rows = [
        {"ring": ring, "groove": 1, "method": method, "auc_rows": 0.25 + lead}
        for ring in range(10)
        for method, lead in [("a", gain + 0.02 * (-1) ** ring), ("b", 0)]
    ]
    assert GrooveScores(pd.DataFrame(rows)).least_gain("", [("a", "b")]).holds == holds


def test_pod_at_a_p_value_counts_the_flaws_near_a_call():
    ring = Specimen({}, [Flaw((x, 0.0)) for x in (0.0, 1.0, 2.0, 3.0)])
    flaws = pd.DataFrame({"specimen": 0, "position": [flaw.position for flaw in ring.flaws]})
    truth = Truth([ring], np.array(["test"]), np.array([True]), np.zeros(1, int), flaws, 0.1)
    calls = {"position_0": [0, 1, 2.5], "position_1": 0, "p_value": [0.05, 0.06, 0.01]}
    trial = Trial(truth, pd.DataFrame({"specimen": 0, "score": [2.0, 1, 3]} | calls))
    values, count = pod_at_p5.compute(trial, resample(np.random.default_rng(0), 1))
    assert (interval(values).estimate, count) == (0.25, 4)


def test_each_kernel_is_timed_beside_a_peer(monkeypatch):
    monkeypatch.setattr(speed, "seconds", lambda task, repeats=1: (task(), 1.0)[1])
    peers = [timing.peer for timing in speed.timings(np.random.default_rng(0), "smoke")]
    assert {"KDEpy FFTKDE", "scipy.sparse product"} < set(peers)
