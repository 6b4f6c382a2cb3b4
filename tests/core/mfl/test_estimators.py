from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.linear_model import Ridge

from ndtcore.errors import InputError
from ndtcore.io.models import load_model, save_model
from ndtcore.mfl import kernel, mapa, ridge
from ndtcore.mfl.methods import records_of
from ndtcore.mfl.model import train_model
from ndtcore.mfl.model_files import read_model, write_model
from ndtcore.mfl.records import MAX_SAMPLES, join_records
from ndtcore.mfl.streams import estimate, estimate_stream

NAMES = ["mapa", "apa", "wide_ridge", "kernel_ridge"]


@pytest.fixture(scope="module")
def split(defects):
    return defects("irregular", 80, 20)


@pytest.fixture(scope="module")
def signal(split):
    return records_of(split[1]).signal[0]


@pytest.fixture(scope="module")
def fitted(split):
    records = records_of(split[0])
    return {
        "mapa": mapa.mapa_train(records, mapa.tuned(records)),
        "apa": mapa.mapa_train(records, mapa.APA),
        "wide_ridge": ridge.wide_ridge(records)[0],
        "kernel_ridge": kernel.kernel_ridge(records, np.random.default_rng(0), centres=250)[0],
    }


def test_ours_beat_tuned_mapa(split, signal, fitted):
    errors = {name: records_of(split[1]).rmse(estimate(fitted[name], signal)) for name in NAMES}
    assert errors["kernel_ridge"] < errors["mapa"] / 3
    assert errors["wide_ridge"] < errors["mapa"] / 1.5


@pytest.mark.parametrize("name", NAMES)
@given(cuts=st.lists(st.integers(0, 40) | st.integers(0, 2000), max_size=12))
def test_a_chunked_estimate_equals_the_whole_one(fitted, signal, name, cuts):
    pieces = estimate_stream(fitted[name], np.split(signal, sorted(cuts)))
    assert_allclose(np.concatenate(list(pieces)), estimate(fitted[name], signal), 0, atol=1e-12)


def test_a_stream_gives_each_depth_once_its_window_has_come(fitted, signal):
    def endless():
        while True:
            yield signal[:50]

    stream = estimate_stream(fitted["mapa"], endless())
    assert [len(next(stream)) for _ in range(3)] == [46, 50, 50]


@pytest.mark.parametrize("name", ["wide_ridge", "kernel_ridge"])
def test_a_mirrored_signal_gives_a_mirrored_profile(fitted, signal, name):
    forwards, backwards = (estimate(fitted[name], signal[::step]) for step in (1, -1))
    assert_allclose(backwards[::-1], forwards, atol=1e-10)


def test_both_components_keep_the_mirror_and_lower_the_error(split, fitted):
    train, test = (records_of(part, both=True) for part in split)
    wide = ridge.wide_ridge(train)[0]
    kernels = kernel.kernel_ridge(train, np.random.default_rng(0), centres=100)[0]
    for one in (wide, kernels):
        image = estimate(one, test.signal[:, ::-1] * [[1], [-1]])
        assert_allclose(image[::-1], estimate(one, test.signal), atol=1e-10)
    alone = test.rmse(estimate(fitted["wide_ridge"], test.signal[0]))
    assert test.rmse(estimate(wide, test.signal)) < alone


def test_a_sensor_that_lags_is_not_taken_to_be_symmetric(split):
    train, test = (replace(r, signal=np.roll(r.signal, 2)) for r in map(records_of, split))
    lagging = kernel.kernel_ridge(train, np.random.default_rng(0), centres=150)[0]
    assert lagging.odd == 0
    assert test.rmse(estimate(lagging, test.signal)) < test.rmse(0) / 5


def test_the_kernel_is_a_sum_over_centres_and_their_images(fitted, signal):
    model = fitted["kernel_ridge"]
    scaled = np.pad(signal[:201], 12, "edge") / model.scale
    windows = np.lib.stride_tricks.sliding_window_view(scaled / np.sqrt(abs(scaled) + 0.5), 25)
    both_ways = [
        1 / (1 + cdist(windows[:, ::step] @ model.projection, model.centres, "sqeuclidean"))
        for step in (1, -1)
    ]
    expected = np.mean(both_ways, axis=0) @ model.weights[:-1] + model.weights[-1]
    assert_allclose(estimate(model, signal[:201]), expected.clip(0), atol=1e-10)


def test_ridge_and_its_folds_match_scikit_learn(split, monkeypatch):
    monkeypatch.setattr(ridge, "_PENALTIES", np.array([1e-3]))
    records = records_of(split[0])
    rows = records.windows(3, 3)[:, 0]
    ours = ridge.fit_ridge(records, rows.__getitem__)
    peer, own = Ridge(1e-3 * (rows**2).sum(), fit_intercept=False), records.fold == 1
    assert_allclose(ours.weights, peer.fit(rows, records.depth).coef_)
    theirs = peer.fit(rows[~own], records.depth[~own]).predict(rows[own])
    assert_allclose(ours.held_out[own], theirs.clip(0), atol=1e-12)


def test_one_long_record_is_divided_between_its_defects(split):
    apart = records_of(split[0])
    joined = join_records([apart.signal], [apart.depth])
    assert_array_equal(joined.peaks(joined.depth), apart.peaks(apart.depth))
    assert_array_equal(joined.fold[joined.lost], apart.fold[apart.lost])


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (np.r_[np.zeros(70), np.nan, 0], "sample 70 is NaN"),
        (np.zeros(8), "8 samples is shorter than the window of 9"),
        (np.zeros((2, 50)), "takes 1 field component"),
        (np.zeros((50, 4)), "a signal is"),
    ],
)
def test_bad_signals_are_refused(fitted, bad, cause, whole):
    with pytest.raises(InputError, match=cause):
        if whole:
            estimate(fitted["mapa"], bad)
        else:
            list(estimate_stream(fitted["mapa"], np.split(bad, 2, axis=-1)))


@pytest.mark.parametrize(
    ("signals", "depths", "cause"),
    [
        ([np.ones(50)], [np.ones(49)], "a depth for each sample"),
        ([np.ones(50)], [np.zeros(50)], "no metal loss"),
        ([np.ones(50)], [-np.eye(50)[9]], "must be positive"),
        ([np.ones(50)], [np.eye(50)[9]], "flat"),
        ([np.arange(50)], [np.ones(50)], "sound wall"),
        ([np.arange(50)], [np.eye(50)[9]], "10 defects or more"),
        ([np.arange(20)], [np.eye(20)[9]], "shorter than the window"),
        ([np.ones(MAX_SAMPLES)] * 2, [np.ones(MAX_SAMPLES)] * 2, "limit"),
    ],
)
def test_bad_training_data_are_refused(signals, depths, cause):
    with pytest.raises(InputError, match=cause):
        train_model(signals, depths, spacing=0.005)


@pytest.mark.parametrize("method", ["mapa", "kernel_ridge"])
def test_a_model_survives_its_file_and_a_damaged_one_is_refused(split, signal, tmp_path, method):
    records, path = records_of(split[0][:10]), tmp_path / "model"
    model = train_model([records.signal], [records.depth], spacing=0.005, method=method).model
    write_model(model, path)
    assert_array_equal(estimate(read_model(path), signal), estimate(model, signal))
    assert read_model(path).interval == model.interval
    arrays = load_model(path, "mfl")
    short = arrays["weights"][:, :3] if method == "mapa" else arrays["weights"][:3]
    for damage in ({"weights": short}, {"scale": 0}, {"baseline": [[np.nan]]}, {"spacing": "wide"}):
        save_model(path, "mfl", arrays | damage)
        with pytest.raises(InputError, match="damaged"):
            read_model(path)
