import shutil

import numpy as np
import pytest
import soundfile

from ndtbench.parquet import read_results
from ndtbench.resonance.command import score_folder, train_folder
from ndtcore.errors import InputError
from ndtcore.io import recordings
from ndtcore.io.recordings import read_recording
from ndtcore.stats.classification import area_under_roc

RATE = 44_100
TIME = np.arange(4000) / RATE


def tap(seed, drop=0.0):
    rng = np.random.default_rng(seed)
    tones = np.array([2000, 3500, 5000 * (1 - drop), 8000, 11_000]) * rng.normal(1, 5e-4, 5)
    decay = rng.normal(80, 2, (5, 1))
    ringing = np.exp(-decay * TIME) * np.sin(2 * np.pi * np.outer(tones, TIME))
    return 0.15 * ringing.sum(axis=0) + rng.normal(0, 1e-4, len(TIME))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resonance")
    (folder / "good").mkdir()
    for number in range(38):
        soundfile.write(folder / f"good/{number:02}.wav", tap(number), RATE)
    train_folder(folder / "good", folder / "model", out=folder / "out")
    return folder


def test_score_ranks_the_cracked_part_first_and_names_its_resonance(cli, trained, tmp_path):
    soundfile.write(tmp_path / "fine.WAV", tap(100), RATE, format="WAV")
    soundfile.write(tmp_path / "loud.wav", (1.6 * tap(102)).clip(-0.6, 0.6), RATE)
    np.savetxt(tmp_path / "$cracked_^$.csv", np.c_[TIME, tap(101, 0.02)], delimiter=",")
    (tmp_path / "._fine.wav").write_bytes(b"a Mac's leavings")
    out = tmp_path / "out"
    code, printed = cli("resonance", "score", tmp_path, "--model", trained / "model", "--out", out)
    assert code == 0 and "warning: loud.wav" in printed and "clipped" in printed
    scores = read_results(out / "scores.parquet").set_index("file")
    assert scores.index[0] == "$cracked_^$.csv" and len(scores) == 3
    assert scores.iloc[0][["p_value", "verdict"]].tolist() == [0.05, "suspect"]
    assert scores.loc["fine.WAV", "verdict"] == "good"
    hertz, _, change = scores["moved"].iloc[0].split(";")[0].split()
    assert (float(hertz), float(change[:-1])) == pytest.approx((5000, -2), rel=0.1)
    assert len(read_results(out / "changes.parquet")) == 15 and (out / "scores.png").exists()


@pytest.mark.parametrize("command", ["train", "score"])
@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [
        (tap(0), 48_000, "mixed sample rates"),
        (0 * tap(0), RATE, "silent"),
        (np.random.default_rng(0).normal(0, 1e-3, 4000), RATE, "silent but for white noise"),
        ((20 * tap(0)).clip(-1, 1), RATE, "clipped"),
        (np.c_[tap(0), tap(1)], RATE, "2 channel"),
        (np.c_[tap(0), 0 * tap(0)], RATE, "channel 2 is silent"),
        (tap(0)[:1000], RATE, "too short"),
        (np.append(np.zeros(4000), tap(0)), RATE, "struck after the 4000 samples"),
        (np.append(tap(0), np.nan), RATE, "not finite"),
    ],
)
def test_a_bad_recording_is_named(cli, trained, tmp_path, command, samples, rate, cause):
    folder = shutil.copytree(trained / "good", tmp_path / "parts")
    soundfile.write(folder / "0 odd.wav", samples, rate, "FLOAT")
    model = tmp_path / "model" if command == "train" else trained / "model"
    code, printed = cli("resonance", command, folder, "--model", model, "--out", tmp_path / "out")
    assert code == 1 and "0 odd.wav: " in printed and cause in printed
    assert [path.name for path in tmp_path.iterdir()] == ["parts"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--pfa", "0.01"], "there are 38, and it takes 108"),
        (["--pfa", "5"], "between 0 and 1"),
        (["--part-folders"], "there are 2"),
    ],
)
def test_too_few_parts_is_named(cli, trained, tmp_path, options, cause):
    folder = shutil.copytree(trained / "good", tmp_path / "parts/one").parent
    (folder / "one/00.wav").rename(folder / "00.wav")
    code, printed = cli("resonance", "train", folder, "--model", tmp_path / "model", *options)
    assert code == 1 and cause in printed and not (tmp_path / "model").exists()


def test_missing_damaged_and_oversized_input_is_named(trained, tmp_path, monkeypatch):
    def refused(folder, cause):
        with pytest.raises(InputError, match=cause):
            score_folder(folder, trained / "model", out=tmp_path / "out")

    refused(tmp_path / "nowhere", "no such folder")
    refused(tmp_path, "no recordings")
    (tmp_path / "text.wav").write_text("not sound")
    refused(tmp_path, r"text\.wav: damaged")
    monkeypatch.setattr(recordings, "MAX_SAMPLES", 1000)
    refused(trained / "good", "limit of 1000")


def test_training_warns_of_a_bad_part_a_copy_and_a_short_recording(trained, tmp_path):
    folder = shutil.copytree(trained / "good", tmp_path / "parts")
    soundfile.write(folder / "cracked.wav", tap(50, 0.03), RATE)
    soundfile.write(folder / "short.wav", tap(51)[:3000], RATE)
    shutil.copy(folder / "03.wav", folder / "twin.wav")
    copy, stray, short = train_folder(folder, tmp_path / "model", out=tmp_path / "out").warnings
    assert "twin.wav is a copy of 03.wav" in copy
    assert "cracked.wav is unlike the rest" in stray
    assert "short.wav has only 3000 samples" in short


def test_it_separates_cracked_concrete_from_sound(public, tmp_path):
    taps = public("impact_echo")
    for number, path in enumerate(sorted((taps / "sound").iterdir())):
        folder = tmp_path / ("test/sound" if number % 2 else "train")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / path.name).symlink_to(path)
    shutil.copytree(taps / "cracked", tmp_path / "test/cracked")
    train_folder(tmp_path / "train", tmp_path / "model", out=tmp_path / "out", pfa=0.1)
    table = score_folder(tmp_path / "test", tmp_path / "model", out=tmp_path / "out").table
    cracked, scores = table["file"].str.startswith("cracked"), table["score"].to_numpy()
    assert (cracked.sum(), len(table)) == (25, 53)
    assert area_under_roc(scores[cracked], scores[~cracked]) >= 0.95
    assert read_recording(next((taps / "scope_header").iterdir())).rate == pytest.approx(625e3)
