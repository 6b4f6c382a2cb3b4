from dataclasses import replace

import numpy as np
import padasip
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from ndtcore.errors import InputError
from ndtcore.mfl import mapa
from ndtcore.mfl.mapa import TABLE_1, Mapa, adapt, input_matrix, input_rows, mapa_train
from ndtcore.mfl.methods import records_of
from ndtcore.mfl.records import join_records
from ndtcore.mfl.streams import estimate


@pytest.fixture(scope="module")
def records(defects):
    return records_of(defects("slots", 20, 0)[0])


def test_the_input_matrices_are_those_of_eqs_2_and_3():
    x, k = np.arange(1.0, 41), 20
    ramp = join_records([x], [np.ones(40)])
    linear = input_matrix(input_rows(ramp, replace(TABLE_1, powers=1)), k, TABLE_1)
    expected = [[x[k + 4 + 3 - i - j] / 40 for j in range(7)] for i in range(9)]
    assert_allclose(linear, expected)
    block = input_matrix(input_rows(ramp, TABLE_1), k, TABLE_1)
    assert block.shape == (18, 7)
    assert_allclose([block[0::2], block[1::2]], [linear, linear**2])


def test_the_weights_match_padasip(records):
    rows = input_rows(records, TABLE_1)
    peer = padasip.filters.FilterAP(18, mu=0.1, order=7, ifc=1e-5, w="zeros")
    for record, depth in zip(np.split(rows, 20), np.split(records.depth, 20), strict=True):
        # Its memory is filled without adapting, as we update on full blocks alone.
        peer.x_mem[:, :6], peer.d_mem[:6] = record[5::-1].T, depth[5::-1]
        peer.run(depth[6:], record[6:])
    assert_allclose(mapa_train(records).weights.ravel(), peer.w, atol=1e-9 * np.abs(peer.w).max())


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("lms", padasip.filters.FilterLMS(9, mu=0.1, w="zeros")),
        ("nlms", padasip.filters.FilterNLMS(9, mu=0.1, eps=1e-5, w="zeros")),
    ],
)
def test_the_baselines_match_padasip(records, name, peer):
    peer.run(records.depth, input_rows(records, mapa.FILTERS[name]))
    ours = mapa_train(records, mapa.FILTERS[name])
    assert ours.future == 0
    assert_allclose(ours.weights.ravel(), peer.w, atol=1e-9 * np.abs(peer.w).max())


@given(st.integers(0, 2**32), st.integers(0, 4), st.integers(0, 4))
def test_a_full_step_leaves_an_error_that_vanishes_with_gamma(seed, reuse_past, reuse_future):
    rng = np.random.default_rng(seed)
    rows, depth = rng.normal(size=(30, 18)), rng.normal(size=30)
    settings = Mapa(reuse_past=reuse_past, reuse_future=reuse_future, mu=1)
    block, desired = rows[-settings.order :], depth[-settings.order :]
    least = np.linalg.eigvalsh(block @ block.T).min()
    for gamma in (1e-3, 1e-6, 1e-9):
        own = replace(settings, gamma=gamma)
        before, after = (
            np.linalg.norm(desired - block @ adapt(rows, depth, np.arange(10, end), own))
            for end in (29, 30)
        )
        assert after <= 1.001 * before * gamma / (least + gamma) + 1e-13


@pytest.mark.parametrize("mu", [0.1, 1.0, 1.9])
def test_it_finds_a_system_of_its_own_form(mu):
    rng = np.random.default_rng(0)
    rows, true = rng.normal(size=(3000, 18)), rng.normal(size=18)
    assert_allclose(adapt(rows, rows @ true, np.arange(6, 3000), Mapa(mu=mu)), true, atol=1e-6)


@pytest.mark.parametrize("settings", [Mapa(mu=2.5), Mapa(mu=50), replace(mapa.LMS, mu=30)])
def test_a_diverging_filter_is_an_error(records, settings):
    with pytest.raises(InputError, match="diverged"):
        mapa_train(records, settings)


@pytest.mark.parametrize(
    "settings", [TABLE_1, mapa.APA, Mapa(1, 5, powers=3, bias=True, clip=True)]
)
def test_the_estimate_is_eq_12(defects, settings):
    records = records_of(defects("slots", 20, 0)[0], both=True)
    fitted = mapa_train(records, settings)
    weights = np.r_[fitted.weights.ravel(), [fitted.bias] * settings.bias]
    expected = mapa.outputs(input_rows(records, settings), weights, settings)[:100]
    assert_allclose(estimate(fitted, records.signal[:, :100]), expected, atol=1e-14)


def test_held_out_estimates_never_see_their_own_depths(records):
    own = records.fold == 2
    altered = replace(records, depth=np.where(own, 0.9 * records.depth, records.depth))
    first, second = (mapa.held_out(one, TABLE_1) for one in (records, altered))
    assert (first[own] == second[own]).all()
    assert (first[~own] != second[~own]).any()


def test_tuning_beats_table_1_on_new_records(defects):
    train, test = map(records_of, defects("irregular", 40, 40))
    tuned, fixed = (mapa_train(train, s) for s in (mapa.tuned(train), TABLE_1))
    errors = [test.rmse(estimate(fitted, test.signal)) for fitted in (tuned, fixed)]
    assert errors[0] < errors[1]


@pytest.mark.parametrize("change", [{"mu": 0}, {"gamma": np.nan}, {"past": -1}, {"powers": 99}])
def test_impossible_settings_are_refused(change):
    with pytest.raises(InputError):
        Mapa(**change)
