import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from ndtbench.mfl.command import estimate_files, train_files
from ndtbench.mfl.sources import random_defects
from ndtcore.io.flux import Layout, read_flux


def as_table(specimens):
    """In the volts of a Hall sensor, which reads 2.5 V over sound wall."""
    return pd.concat(
        pd.DataFrame(
            {
                "record": f"${number}$",
                "position_mm": 5.08 * np.arange(100),
                "signal": 2.5 + 3 * one.data["tangential"],
                "normal": 2.5 + 3 * one.data["normal"],
                "depth_mm": 1e3 * one.profile,
            }
        )
        for number, one in enumerate(specimens)
    ).reset_index(drop=True)


@pytest.fixture(scope="module")
def tables():
    options = {"physics": "dipole", "noise": 0.01, "lift_off_error": 0.1}
    made = random_defects(np.random.default_rng(1), shapes=["sloped"], train=60, test=5, **options)
    return as_table(made[:60]), as_table(made[60:])


@pytest.fixture(scope="module")
def model(tables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    tables[0].to_csv(folder / "train.csv", index=False)
    report = train_files([folder / "train.csv"], out=folder)
    assert not report.warnings
    assert (folder / "validation.png").exists()
    return folder / "model.npz"


@pytest.fixture
def saved(tmp_path):
    def save(table, **options):
        table.to_csv(tmp_path / "scan.csv", index=False, **options)
        return tmp_path / "scan.csv"

    return save


def test_one_long_scan_gives_its_profile_and_its_defects(cli, tables, model, saved, tmp_path):
    test, out = tables[1], tmp_path / "out"
    file = saved(test[["signal"]])
    code, _ = cli("mfl", "estimate", file, "--model", model, "--spacing-mm", 5.08, "--out", out)
    assert code == 0
    profile, defects = (pd.read_parquet(out / f"{name}.parquet") for name in ("profile", "defects"))
    assert_allclose(profile["position_mm"], 5.08 * np.arange(500))
    assert np.sqrt(np.mean((profile["depth_mm"] - test["depth_mm"]) ** 2)) < 0.3
    peaks = test.groupby("record")["depth_mm"].max()
    assert_allclose(defects.sort_values("start_mm")["peak_mm"], peaks, rtol=0.15)
    assert defects["peak_mm"].is_monotonic_decreasing
    assert defects.eval("low_mm < peak_mm < high_mm").all()
    assert (out / "profile.png").exists()


def test_defects_that_are_not_shown_are_counted(cli, tables, model, saved, tmp_path):
    code, printed = cli("mfl", "estimate", saved(tables[0]), "--model", model, "--out", tmp_path)
    assert code == 0
    assert "and 50 more" in printed


def test_both_components_and_another_method(cli, tables, saved, tmp_path):
    model, shared = tmp_path / "models/both", ["--normal", "normal", "--out", tmp_path / "out"]
    options = ["--model", model, "--method", "wide_ridge", *shared]
    assert cli("mfl", "train", saved(tables[0]), *options)[0] == 0
    row = pd.read_parquet(tmp_path / "out/validation.parquet").iloc[0]
    assert row["defects"] == 60
    assert row["rmse_mm"] < row["rmse_of_zero_mm"] / 5
    code, printed = cli("mfl", "estimate", saved(tables[1]), "--model", model)
    assert code == 1
    assert "name the second with --normal" in printed


def test_a_table_as_people_save_it_reads_the_same(tables, saved):
    clean = read_flux(saved(tables[1]), Layout())
    table = tables[1].assign(**{"X (in)": tables[1]["position_mm"] / 25.4}).iloc[::-1]
    file = saved(table.drop(columns="position_mm"), sep=";", decimal=",", encoding="utf-16")
    for ours, theirs in zip(clean, read_flux(file, Layout(position="x (in)"))[::-1], strict=True):
        assert_allclose(theirs.signal, ours.signal)
        assert_allclose(theirs.position, ours.position)


def test_a_signal_beyond_training_is_flagged_and_bounds_nothing(tables, model, saved, tmp_path):
    one = tables[1][:100]
    file = saved(one.assign(signal=2.5 + 100 * (one["signal"] - 2.5)))
    report = estimate_files([file], model, out=tmp_path)
    assert "beyond that in training" in report.warnings[0]
    assert "check its zero" in report.warnings[1]
    assert report.table.loc[0, ["beyond_training", "high_mm"]].tolist() == [True, np.inf]


def test_a_signal_in_a_larger_unit_is_not_silently_sound(tables, model, saved, tmp_path):
    file = saved(tables[1].assign(signal=2.5 + 1e-3 * (tables[1]["signal"] - 2.5)))
    assert "check its unit" in estimate_files([file], model, out=tmp_path).warnings[-1]


def test_sound_wall_has_no_defects(cli, tables, model, saved, tmp_path):
    file = saved(tables[1].assign(signal=np.random.default_rng(0).normal(2.5, 0.01, 500)))
    code, printed = cli("mfl", "estimate", file, "--model", model, "--out", tmp_path)
    assert code == 0
    assert "No defects were found" in printed


@pytest.mark.parametrize(
    ("spoil", "options", "cause"),
    [
        (lambda t: t.assign(position_mm=t["position_mm"] / 2), [], "and the model's 5.08 mm"),
        (lambda t: t.drop(index=40), [], "line 42, column position_mm"),
        (lambda t: t.drop(index=40), ["--spacing-mm", 5.08], "there is a gap"),
        (lambda t: t.assign(signal=t["signal"].mask(t.index == 7)), [], "line 9, column signal"),
        (lambda t: t.assign(signal=t["signal"].mask(t.index == 7, np.inf)), [], "not a number"),
        (lambda t: t[:120], [], "record $1$: a record of 20 samples is shorter than the window"),
        (lambda t: t[:101], [], "one sample"),
        (lambda t: t.drop(columns="record"), [], "turns back"),
        (lambda t: t.rename(columns={"position_mm": "x"}), ["--position", "x"], "its unit"),
        (lambda t: t, ["--spacing-mm", 2], "--spacing-mm says 2 mm"),
    ],
)
def test_bad_scans_get_one_clear_error(cli, tables, model, saved, tmp_path, spoil, options, cause):
    file, out = saved(spoil(tables[1])), tmp_path / "out"
    code, printed = cli("mfl", "estimate", file, "--model", model, "--out", out, *options)
    assert code == 1
    assert printed.startswith(f"error: {file}")
    assert cause in printed
    assert not out.exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "mapa", "--mu", 3], "diverged"),
        (["--mu", 0.5], "go with --method mapa"),
        ([], "10 defects or more"),
    ],
)
def test_training_that_fails_writes_nothing(cli, tables, saved, tmp_path, options, cause):
    code, printed = cli("mfl", "train", saved(tables[1]), "--out", tmp_path / "out", *options)
    assert code == 1
    assert cause in printed
    assert not (tmp_path / "out").exists()


def test_a_poor_model_comes_with_warnings(tables, saved, tmp_path):
    file = saved(tables[1].assign(signal=np.random.default_rng(0).normal(size=500)))
    poor, unbounded = train_files([file], out=tmp_path, method="mapa_tuned").warnings
    assert "predicting no metal loss" in poor
    assert "no upper bound" in unbounded
