"""Simulated records, saved as MFMC, through the commands that use a library of defects."""

import json

import numpy as np
import pandas as pd
import pytest

from ndtcore.io.mfmc_writer import write_mfmc
from ndtcore.io.setup import Crack, Hole, Reference, edited
from ndtcore.multiview.calibration import calibrate
from ndtcore.multiview.expectation import expected_views
from ndtcore.ultrasound.imaging import image_records
from ndtsim.array.records import ArrayFlaw, simulate_record
from tests.scenes import COPPER

pytestmark = pytest.mark.xdist_group("array records")
SETUP = edited(
    COPPER, array={"elements": 24}, region={"x_mm": [26, 38], "z_mm": [7, 19], "step_mm": 0.25}
)
HOLE, PLACE = Hole(kind="hole", diameter_mm=1), (32e-3, 13e-3)


@pytest.fixture(scope="module")
def pristine():
    return simulate_record(np.random.default_rng(0), SETUP, frames=16)


@pytest.fixture(scope="module")
def holed():
    return simulate_record(np.random.default_rng(1), SETUP, [ArrayFlaw(HOLE, PLACE)], grains=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, pristine):
    folder = tmp_path_factory.mktemp("records")
    crack = ArrayFlaw(Crack(kind="crack", length_mm=1), PLACE)
    cracked = simulate_record(np.random.default_rng(2), SETUP, [crack])
    write_mfmc(folder / "pristine.mfmc", pristine, SETUP.geometry)
    write_mfmc(folder / "cracked.mfmc", cracked, SETUP.geometry)
    (folder / "setup.yaml").write_text(json.dumps(SETUP.document()))
    return folder


def test_pristine_records_are_rayleigh_with_the_sigma_of_others(pristine):
    views = np.array([imaged.views for imaged in image_records([pristine], SETUP)])
    noise = calibrate(views[:8], SETUP.region.grid)
    power = (noise.normalise(views[8:]) ** 2 / 2)[:, noise.valid.any(axis=(1, 2))]
    means = np.nanmean(power, axis=(0, 2, 3))
    assert np.sqrt(np.mean((np.sqrt(means) - 1) ** 2)) < 0.05
    assert np.median(np.nanmean(power**2, axis=(0, 2, 3)) / means**2) == pytest.approx(2, abs=0.15)


def test_the_back_wall_and_a_reference_hole_both_predict_the_holes_image(holed):
    images = np.abs(next(image_records([holed], SETUP)).views)
    hole = Reference(diameter_mm=1, x_mm=32, z_mm=13)
    for setup in (SETUP, edited(SETUP, reference=hole.model_dump())):
        expected = expected_views(holed, setup)[0, :, 24, 24]
        peaks, strong = images[:, 20:29, 20:29].max(axis=(1, 2)), expected > expected.max() / 4
        assert np.median(20 * np.log10(peaks / expected)[strong]) == pytest.approx(0, abs=1.5)


def test_a_holes_echo_comes_from_its_near_side(holed):
    image = np.abs(next(image_records([holed], SETUP)).views[0])
    offset = SETUP.region.grid.points.reshape(-1, 2)[image.argmax()] - PLACE
    assert np.hypot(*offset) == pytest.approx(0.5e-3, abs=0.25e-3) and offset.sum() < 0


@pytest.mark.parametrize(
    "options",
    [
        ["--pristine", "pristine.mfmc"],
        [],
        ["--pristine", "pristine.mfmc", "--method", "tippett", "--resel-mm", "0.5"],
    ],
)
def test_a_crack_is_found_and_named(cli, folder, tmp_path, monkeypatch, options):
    monkeypatch.chdir(folder)
    code, printed = cli(
        "multiview", "cracked.mfmc", "--setup", "setup.yaml", *options, "--out", tmp_path
    )
    assert code == 0, printed
    first = pd.read_parquet(tmp_path / "indications.parquet").iloc[0]
    assert np.hypot(first["x_mm"] - 32, first["z_mm"] - 13) < 1.5 and first["p_value"] < 1e-3
    assert "--method" in options or first["defect"] == "crack_1mm_vertical"


def test_sensitivity_maps_every_defect_and_names_the_strongest_view(cli, folder, tmp_path):
    code, printed = cli("sensitivity", folder / "setup.yaml", "--out", tmp_path)
    assert code == 0, printed
    table, best = (pd.read_parquet(tmp_path / f"{n}.parquet") for n in ("sensitivity", "best_view"))
    assert list(table) == ["defect", "view", "x_mm", "z_mm", "amplitude"]
    assert len(table) == 3 * 21 * 49**2 and table["amplitude"].max() == 1
    here = "defect == 'crack_1mm_vertical' and x_mm == 32 and z_mm == 9"
    assert (
        best.query(here)["view"].item()
        == table.loc[table.query(here)["amplitude"].idxmax(), "view"]
    )
    assert (tmp_path / "sensitivity.png").exists()


def test_a_setup_with_no_defects_is_refused(cli, tmp_path):
    (tmp_path / "bare.yaml").write_text(json.dumps(SETUP.document() | {"defects": {}}))
    code, printed = cli("sensitivity", tmp_path / "bare.yaml", "--out", tmp_path / "out")
    assert code == 1 and "bare.yaml: it lists no `defects`" in printed
