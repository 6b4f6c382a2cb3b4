import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ndtbench.conformance import check_on_source, check_uniform
from ndtcore.errors import InputError
from ndtcore.io.models import load_model, save_model
from ndtcore.io.recordings import Recording
from ndtcore.resonance import methods, modal
from ndtcore.resonance.inspector import Inspector, load_inspector, save_inspector
from ndtcore.resonance.onsets import aligned, onset, onset_range
from ndtcore.specimen import Flaw, Specimen
from ndtcore.stats.conformal import conformal_p_values

RATE, QUALITY = 48_000, 300
TONES = np.array([2100, 3300, 5200, 7400, 9900, 13_100])
TIME = np.arange(6000) / RATE
seeds = st.integers(0, 2**32)


def bell(seed, scale=1.0, damping=1.0):
    """A part with six resonances; `scale` and `damping` may have a value for each."""
    rng = np.random.default_rng(seed)
    tones = scale * TONES * np.exp(rng.normal(0, 5e-3) + rng.normal(0, 5e-4, 6))
    decay = np.pi * tones * damping / QUALITY * np.exp(rng.normal(0, 0.03, 6))
    ringing = np.exp(-np.outer(decay, TIME)) * np.sin(2 * np.pi * np.outer(tones, TIME))
    return (rng.uniform(0.7, 1, 6) @ ringing + rng.normal(0, 1e-3, len(TIME)))[None]


@pytest.fixture(scope="module")
def inspector():
    signals = [bell([1, number]) for number in range(60)]
    model = modal.train_modal(signals, np.arange(60), np.random.default_rng(0), pfa=0.05)
    return Inspector(model, RATE, 1, 0.05, onset_range(signals))


def test_it_finds_the_frequencies_and_widths(inspector):
    assert inspector.frequencies == pytest.approx(TONES, rel=3e-3)
    widths = inspector.widths / (np.pi * TONES / QUALITY)
    assert widths[1:] == pytest.approx(1, rel=0.04)
    assert 1 < widths[0] < 1.3  # the lowest outlasts the record, which widens it


@given(seeds, st.floats(-12, 12), st.floats(0.975, 1.025))
def test_it_ignores_gain_and_a_common_scale(inspector, seed, log_gain, scale):
    plain = inspector.model.departure(bell(seed))
    louder = inspector.model.departure(10**log_gain * (bell(seed) + 0.3))
    assert louder.z == pytest.approx(plain.z, abs=1e-3)
    assert inspector.model.departure(bell(seed, scale)).z == pytest.approx(plain.z, abs=0.3)


@pytest.mark.parametrize("which", range(6))
def test_it_says_which_resonance_moved_or_widened(inspector, which):
    one = np.arange(6) == which
    lowered = inspector.model.departure(bell(2, scale=1 - 0.01 * one))
    assert np.abs(lowered.z).argmax() == which
    assert lowered.change[0, which] == pytest.approx(-0.01, abs=0.002)
    damped = inspector.model.departure(bell(2, damping=1 + 0.5 * one))
    assert np.abs(damped.z).argmax() == 6 + which
    assert min(lowered.score, damped.score) > inspector.threshold


@pytest.fixture(scope="module")
def fresh_scores(inspector):
    return np.array([inspector.model.departure(bell([2, n])).score for n in range(300)])


@settings(max_examples=5)
@given(seeds)
def test_p_values_are_uniform_over_draws_of_the_calibration_set(fresh_scores, seed):
    rng = np.random.default_rng(seed)
    draws = [rng.choice(fresh_scores, 100, replace=False) for _ in range(500)]
    check_uniform(np.array([conformal_p_values(own[0], own[1:]) for own in draws]))
    with pytest.raises(InputError):
        check_uniform(np.array([conformal_p_values(1.5 * own[0], own[1:]) for own in draws]))


def test_the_threshold_and_the_p_value_agree(inspector, fresh_scores):
    alarms = [inspector.model.p_value(score) <= 0.05 for score in fresh_scores]
    assert alarms == list(fresh_scores > inspector.threshold)


def test_it_conforms():
    def source(rng):
        roles = ["train"] * 28 + ["test"] * 4
        good = [Specimen({"signal": bell(rng.integers(2**32))}, role=role) for role in roles]
        return [*good, Specimen({"signal": bell(0, damping=2)}, [Flaw()])]

    options = {"examples": 1, "null_specimens": 32, "conservative_ok": True}
    check_on_source(methods.modal, source, output="score", parameters={"pfa": 0.05}, **options)


def test_recordings_of_one_part_never_both_fit_and_calibrate(monkeypatch):
    signals, fitted, fit = [bell(n) for n in range(42)], [], modal.fit_modal
    monkeypatch.setattr(modal, "fit_modal", lambda own, n: fitted.extend(own) or fit(own, n))
    model = modal.train_modal(signals, np.arange(42) // 3, np.random.default_rng(0), pfa=0.2)
    used = np.array([any(signal is other for other in fitted) for signal in signals]).reshape(14, 3)
    assert (used == used[:, :1]).all()
    assert (used[:, 0].sum(), len(model.calibration)) == (10, 4)


@given(seeds)
def test_a_saved_model_scores_as_before(inspector, tmp_path_factory, seed):
    path, recording = tmp_path_factory.mktemp("saved") / "model", Recording(bell(seed), RATE)
    save_inspector(path, inspector)
    loaded = load_inspector(path)
    assert loaded.inspect(recording).score == inspector.inspect(recording).score
    assert loaded.threshold == inspector.threshold


@pytest.mark.parametrize("name", ["edges", "precision", "template", "calibration", "pfa"])
def test_a_damaged_model_is_refused(inspector, tmp_path, name):
    save_inspector(tmp_path / "model", inspector)
    arrays = load_model(tmp_path / "model", "resonance")
    save_model(tmp_path / "model", "resonance", arrays | {name: arrays[name].ravel()[:3] * 0})
    with pytest.raises(InputError, match="damaged"):
        load_inspector(tmp_path / "model")


def test_one_resonance_is_judged_by_its_width_alone():
    def tone(seed, decay=100):
        rng = np.random.default_rng(seed)
        ringing = np.exp(-decay * rng.normal(1, 0.02) * TIME) * np.sin(3e4 * TIME)
        return (ringing + rng.normal(0, 1e-3, len(TIME)))[None]

    model = modal.fit_modal([tone(seed) for seed in range(12)])
    assert model.departure(tone(20, 150)).score > 10 * model.departure(tone(20)).score


def test_noise_has_no_resonances():
    with pytest.raises(InputError, match="no resonance"):
        modal.fit_modal(list(np.random.default_rng(0).standard_normal((9, 1, 5000))))


def struck_late(signal, share):
    lead = np.random.default_rng(0).normal(0, 1e-3, (1, int(share * len(TIME))))
    return np.hstack([lead, signal])[:, : len(TIME)]


def test_a_late_blow_does_not_condemn_a_good_part(inspector):
    def scores(score, share):
        return np.mean([score(struck_late(bell(seed), share)) for seed in range(20)])

    def inspected(signal):
        return inspector.inspect(Recording(signal, RATE)).score

    assert scores(inspected, 0.2) == pytest.approx(scores(inspected, 0), rel=0.1)
    assert scores(lambda signal: inspector.model.departure(signal).score, 0.2) > 1.2 * scores(
        inspected, 0
    )
    with pytest.raises(InputError, match=r"struck \d+ samples later .* still rings"):
        inspected(struck_late(bell(0), 0.6))


def test_an_early_blow_is_moved_to_where_those_of_training_came():
    moved = aligned(bell(0), np.array([500, 600]), len(TIME))
    assert onset(moved) == 500 and np.array_equal(moved[:, -len(TIME) :], bell(0))
