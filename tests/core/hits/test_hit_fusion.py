"""The rules against SciPy, and what fusion must not depend on."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

from ndtcore.errors import InputError
from ndtcore.hits.fusion import Settings, fuse
from ndtcore.hits.geometry import Affine, nearest_turn
from ndtcore.hits.kernels import Kernel
from ndtcore.hits.modes import line_maxima, separate
from ndtcore.hits.rules import RULES, apply_rule
from ndtcore.hits.survey import Sensor, Survey
from ndtcore.indications import Indications

SEEDS = st.integers(0, 2**32)
ANY_RULE = st.sampled_from(["robust", "robust", *RULES])
SIZE = np.array([60.0, 20.0])
PEERS = {
    "minimum": np.min,
    "geometric": stats.gmean,
    "harmonic": stats.hmean,
    "product": np.prod,
    "median": np.median,
    "sum": np.sum,
    "sumIgnoreMax": lambda f, axis: f.sum(axis) - f.max(axis),
    "maximum": np.max,
}


def survey_of(rng, circumference=None, names="abc"):
    sensors = [
        Sensor(
            name,
            rng.random((120, 2)) * SIZE,
            rng.uniform(1, 5, 120),
            rng.uniform(0.2, 0.5, 2),
            Affine.identity(2),
        )
        for name in names
    ]
    return Survey(sensors, 0.5, circumference)


def with_each(survey, change):
    return replace(survey, sensors=[replace(s, **change(s)) for s in survey.sensors])


def found_in(survey, rule, **options):
    return fuse(survey, Settings(rule, **options)).indications(2.0, 10)


def assert_alike(first, second, move=lambda position: position, period=None):
    assert len(first.score) == 10
    np.testing.assert_allclose(second.score, first.score, rtol=1e-6)
    assert np.abs(nearest_turn(move(first.position) - second.position, period)).max() < 1e-8
    np.testing.assert_array_equal(second.p_value, first.p_value)


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("sensors", [2, 3, 4, 5])
def test_each_rule_equals_its_definition_and_is_zero_without_its_quorum(name, sensors):
    rng = np.random.default_rng(sensors)
    densities = rng.random((sensors, 500)) * (rng.random((sensors, 500)) < 0.6)
    fused = apply_rule(RULES[name], densities)
    np.testing.assert_allclose(fused, PEERS[name](densities, axis=0), atol=1e-12)
    has_quorum = (densities > 0).sum(axis=0) >= RULES[name].quorum(sensors)
    np.testing.assert_array_equal(fused > 0, has_quorum)


@given(SEEDS, ANY_RULE, st.floats(0, 2 * np.pi))
def test_a_rigid_motion_of_everything_changes_nothing(seed, rule, angle):
    rng = np.random.default_rng(seed)
    survey, cos, sin = survey_of(rng), np.cos(angle), np.sin(angle)
    motion = Affine(np.array([[cos, -sin], [sin, cos]]), rng.normal(0, 100, 2))
    moved = with_each(survey, lambda _: {"placement": motion})
    assert_alike(found_in(survey, rule, shifts=4), found_in(moved, rule, shifts=4), motion)


@given(SEEDS, ANY_RULE, st.floats(0, 60))
def test_the_place_of_the_seam_changes_nothing(seed, rule, turn):
    survey, step = survey_of(np.random.default_rng(seed), 60.0), np.array([turn, 0])
    turned = with_each(survey, lambda s: {"position": (s.position + step) % SIZE})
    first, second = (found_in(each, rule, shifts=4) for each in (survey, turned))
    assert_alike(first, second, lambda position: position + step, 60.0)


@given(SEEDS, ANY_RULE, st.permutations(range(3)), st.sampled_from([None, 60.0]))
def test_the_order_of_hits_and_of_sensors_changes_nothing(seed, rule, order, period):
    rng = np.random.default_rng(seed)
    survey, hits = survey_of(rng, period), rng.permutation(120)
    mixed = with_each(survey, lambda s: {"position": s.position[hits], "weight": s.weight[hits]})
    mixed = replace(mixed, sensors=[mixed.sensors[place] for place in order])
    first, second = (found_in(each, rule, shifts=4) for each in (survey, mixed))
    assert_alike(first, second, period=period)


@given(SEEDS)
def test_sum_ignore_max_is_the_minimum_for_two_sensors(seed):
    survey = survey_of(np.random.default_rng(seed), names="ab")
    assert_alike(found_in(survey, "minimum"), found_in(survey, "sumIgnoreMax"))


@given(SEEDS)
def test_the_product_and_the_geometric_mean_rank_alike(seed):
    survey = survey_of(np.random.default_rng(seed))
    product = found_in(survey, "product")
    assert_alike(replace(product, score=np.cbrt(product.score)), found_in(survey, "geometric"))


@given(SEEDS, st.floats(1e-3, 1e3))
def test_robust_does_not_depend_on_a_sensors_gain(seed, gain):
    survey = survey_of(np.random.default_rng(seed))
    louder = with_each(survey, lambda s: {"weight": s.weight * (gain if s.name == "b" else 1)})
    assert_alike(found_in(survey, "robust"), found_in(louder, "robust"))


def with_mark(survey, place, weights):
    line = np.array(place) + np.outer(np.linspace(-0.4, 0.4, 5), [0, 1])
    return with_each(
        survey,
        lambda s: {
            "position": np.concatenate([s.position, line]),
            "weight": np.append(s.weight, [weights.get(s.name, 0)] * 5),
        },
    )


def test_robust_finds_what_one_sensor_misses_and_ignores_what_one_alone_sees():
    survey = survey_of(np.random.default_rng(0))
    blind = with_each(survey, lambda s: {"weight": s.weight * (abs(s.position[:, 0] - 20) > 3)})
    marked = with_mark(with_mark(blind, (20, 10), {"a": 6, "b": 6}), (45, 10), {"c": 1e4})
    first = {rule: found_in(marked, rule).position[0] for rule in ("robust", "product", "sum")}
    np.testing.assert_allclose(first["robust"], (20, 10), atol=0.5)
    np.testing.assert_allclose(first["sum"], (45, 10), atol=0.5)
    assert abs(first["product"][0] - 20) > 1


def test_a_sensor_has_no_veto_where_it_did_not_scan():
    survey = with_mark(survey_of(np.random.default_rng(0)), (20, 10), {"a": 9, "b": 9})
    gap = np.array([[15, 5], [25, 15]])
    survey = with_each(survey, lambda s: {"gaps": [gap] if s.name == "c" else []})
    np.testing.assert_allclose(found_in(survey, "product").position[0], (20, 10), atol=0.5)
    as_zero = found_in(survey, "product", unscanned="zero").position
    assert (np.abs(as_zero - (20, 10)).max(axis=1) >= 5).all()


def test_a_point_that_only_one_sensor_scanned_has_nothing_to_confirm_it():
    densities = np.array([[2, 2, np.nan], [3, np.nan, np.nan], [np.nan, np.nan, np.nan]])
    np.testing.assert_array_equal(apply_rule(RULES["product"], densities), [12, 0, 0])


@given(SEEDS, st.booleans())
def test_line_maxima_are_scipys_peaks(seed, periodic):
    rng = np.random.default_rng(seed)
    image = rng.random((6, 9)) * (rng.random((6, 9)) < 0.7)
    padded = np.pad(image, ((0, 0), (1, 1)), "wrap" if periodic else "constant")
    expected = [9 * row + signal.find_peaks(line)[0] - 1 for row, line in enumerate(padded)]
    points = np.flatnonzero(image)
    peaks = points[line_maxima(points, image.ravel()[points], 9, periodic=periodic)]
    np.testing.assert_array_equal(peaks, np.concatenate(expected))


@given(SEEDS, st.sampled_from([None, 60.0]))
def test_modes_are_taken_from_the_strongest_down_and_kept_apart(seed, period):
    rng = np.random.default_rng(seed)
    modes, taken = Indications(rng.random((150, 2)) * SIZE, rng.random(150)), []
    for mode in np.argsort(-modes.score):
        offsets = nearest_turn(modes.position[taken] - modes.position[mode], period)
        taken += [mode] if (np.linalg.norm(offsets, axis=1) > 9).all() else []
    np.testing.assert_array_equal(separate(modes, 9, 99, period).score, modes.score[taken])


def test_a_strong_patch_of_modes_does_not_hide_the_next():
    position = np.vstack([np.random.default_rng(0).random((500, 2)), [50, 50]])
    assert separate(Indications(position, -np.arange(501.0)), 2, 2).score.tolist() == [0, -500]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: {"position": s.position * np.nan}, "a: positions must be finite"),
        (lambda s: {"weight": -s.weight}, "a: weights must not be negative"),
        (lambda s: {"position": s.position + 500 * (s.name == "b")}, "b does not overlap"),
        (lambda s: {"name": "a"}, "different names"),
    ],
)
def test_bad_surveys_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        found_in(with_each(survey_of(np.random.default_rng(0)), change), "robust")


@pytest.mark.parametrize("option", [{"size": 0}, {"cap": "ration"}, {"normalise": "y"}])
def test_bad_kernels_are_refused(option):
    with pytest.raises(InputError, match="kernel"):
        Kernel(**option)


def test_the_names_of_sensors_make_no_difference_even_if_one_is_turned():
    survey = with_each(survey_of(np.random.default_rng(0)), lambda _: {"pitch": np.full(2, 0.25)})
    first, *others = survey.sensors
    turn = Affine(np.array([[0.0, -1], [1, 0]]), np.zeros(2))
    turned = replace(first, position=turn.inverse(first.position), placement=turn)
    a, z = (
        fuse(replace(survey, sensors=[replace(turned, name=name), *others]), Settings(shifts=10))
        for name in "az"
    )
    assert a.lattice.counts == z.lattice.counts and a.lattice.counts[0] > a.lattice.counts[1]
    np.testing.assert_array_equal(a.highest, z.highest)
