import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from ndtbench.locations import RULES
from ndtcore.io.mfmc_writer import write_mfmc
from ndtcore.io.setup import read_setup
from tests.scenes import aluminium, brain_fields, simulate, with_frames


@pytest.fixture
def multiview(cli, tmp_path):
    def run(document, *arguments):
        (tmp_path / "setup.yaml").write_text(json.dumps(document))
        return cli(
            "multiview", *arguments, "--setup", tmp_path / "setup.yaml", "--out", tmp_path / "out"
        )

    return run


@pytest.mark.parametrize(
    ("names", "notch", "method"),
    [
        (["contact_notch_aluminium"], (6.75, 19.75), "fisher"),
        (["contact_notch_aluminium"], (6.75, 19.75), "tippett"),
        (["exp_data.mat7", "exp_data.mat73"], (-2, 20), "fisher"),
    ],
)
def test_the_first_indication_is_the_bristol_notch(
    multiview, public, tmp_path, names, notch, method
):
    document = read_setup(RULES / "setups/bristol_contact.yaml").document()
    code, printed = multiview(
        document, *(public(f"bristol/{n}.mat") for n in names), "--method", method
    )
    table = pd.read_parquet(tmp_path / "out/indications.parquet")
    assert code == 0 and "clipped" in printed
    assert list(table) == ["record", "frame", "x_mm", "z_mm", "score", "pixel_p_value", "p_value"]
    assert np.hypot(*(table.loc[0, ["x_mm", "z_mm"]].to_numpy(float) - notch)) < 1.5
    first, *others = (rows.iloc[:, 1:].to_numpy() for _, rows in table.groupby("record"))
    for other in others:
        np.testing.assert_array_equal(first, other)


def test_a_scan_is_ranked_by_severity_with_its_geometry_measured(multiview, tmp_path):
    rng, setup = np.random.default_rng(0), aluminium(8)
    scan = [simulate(setup, rng, flaw_mm=(11, 12), strength=s) for s in (0, 0.005, 0.02)]
    frames = [record.read_frame(0) for record in scan]
    for frame in frames:
        frame[scan[0].tx == 6] = 0
    write_mfmc(tmp_path / "scan.mfmc", with_frames(scan[0], *frames), setup.geometry)
    write_mfmc(tmp_path / "twin.mfmc", simulate(setup, rng), setup.geometry)
    document = setup.document()
    document["couplant"] |= {"standoff_mm": "auto", "angle_deg": "auto"}

    code, printed = multiview(
        document, tmp_path / "scan.mfmc", "--pristine", tmp_path / "twin.mfmc"
    )

    ranked = pd.read_parquet(tmp_path / "out/frames.parquet")
    water = read_setup(tmp_path / "out/setup.yaml").couplant
    assert code == 0 and "transmitters [7]" in printed
    assert list(ranked["frame"]) == [2, 1, 0]
    assert tuple(ranked.loc[0, ["x_mm", "z_mm"]]) == pytest.approx((11, 12), abs=0.5)
    assert (water.standoff_mm, water.angle_deg) == pytest.approx((20, 8), abs=0.05)


def two_dimensional(fields, document):
    fields["array"]["el_yc"] = np.arange(24) % 2 * 1e-3


def anisotropic(fields, document):
    fields["material"]["vel_spherical_harmonic_coeffs"] = [6300, 10, 20]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (two_dimensional, "a.mat: the elements are not on one line"),
        (anisotropic, "a.mat: the material is anisotropic"),
        (lambda f, d: f.pop("tx"), "a.mat: damaged, or not a BRAIN file"),
        (lambda f, d: f.update(time=f["time"] + 1e-3), "a.mat: the region is wholly outside"),
        (lambda f, d: f.update(time_data=f["time_data"] * np.nan), "a.mat: frame 0: some samples"),
        (lambda f, d: d["region"].update(z_mm=[5, 25]), "setup.yaml: the region, z from 5 to 25"),
        (lambda f, d: d["region"].update(step_mm=1e-6), "setup.yaml: region: .* over the limit"),
        (lambda f, d: d["specimen"].update(shear_m_s=7000), "setup.yaml: specimen: the shear"),
        (
            lambda f, d: d.update(dealy_us=1),
            "setup.yaml: unknown key dealy_us .did you mean delay_us",
        ),
        (
            lambda f, d: d["array"].update(pitch_mm=1),
            "a.mat: the record has 24 elements at a pitch",
        ),
    ],
)
def test_bad_input_gets_one_clear_error_and_leaves_nothing(multiview, tmp_path, spoil, cause):
    fields = brain_fields(simulate(aluminium(), np.random.default_rng(0), walls=0, samples=300))
    document = aluminium().document()
    spoil(fields, document)
    savemat(tmp_path / "a.mat", {"exp_data": fields})
    code, printed = multiview(document, tmp_path / "a.mat")
    assert code == 1 and re.fullmatch(f"error: .*{cause}.*", printed)
    assert {path.name for path in tmp_path.iterdir()} == {"a.mat", "setup.yaml"}


@pytest.mark.parametrize("name", ["photo.mat", "photo.mfmc"])
def test_a_foreign_file_is_named(multiview, tmp_path, name):
    (tmp_path / name).write_bytes(b"\x89PNG" * 500)
    code, printed = multiview(aluminium().document(), tmp_path / name)
    assert code == 1 and f"{name}: damaged, or not" in printed and not (tmp_path / "out").exists()


def test_the_users_own_setup_is_never_overwritten(cli, tmp_path):
    setup = aluminium(elements=8)
    write_mfmc(tmp_path / "a.mfmc", simulate(setup, np.random.default_rng(0)), setup.geometry)
    text = "# mine\n" + json.dumps(setup.document())
    (tmp_path / "setup.yaml").write_text(text)
    code, _ = cli(
        "multiview", tmp_path / "a.mfmc", "--setup", tmp_path / "setup.yaml", "--out", tmp_path
    )
    assert code == 0 and (tmp_path / "setup.yaml").read_text() == text
