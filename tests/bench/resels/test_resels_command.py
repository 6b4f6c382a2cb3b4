"""`ndtbench resels`, as an operator runs it."""

import tracemalloc
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

from ndtbench.resels import command
from ndtbench.resels.settings import Settings, open_channels
from ndtcore.io import volumes

GRID = "--voxel-mm", 1, 1, 1


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def resels(cli, monkeypatch):
    """The table of indications. The figure, which is most of the cost, is not saved."""
    monkeypatch.setattr(command, "save", lambda *_: None)

    def run(*arguments):
        code, printed = cli("resels", *arguments)
        assert code == 0, printed
        return pd.read_parquet("resels-results/indications.parquet")

    return run


def noise(seed, shape=(30, 36, 45)):
    return np.random.default_rng(seed).rayleigh(10, shape).astype(np.uint8)


def saved(*scans):
    for number, voxels in enumerate(scans):
        np.save(f"{number}.npy", voxels)
    return [f"{number}.npy" for number in range(len(scans))]


def test_a_flaw_under_the_loudest_noise_heads_the_list(cli):
    scans = [noise(seed) * np.linspace(1, 5, 30)[:, None, None] for seed in range(3)]
    scans[0][4, 10, 22], scans[1][4, 10, 22] = 90, 110
    code, printed = cli("resels", *saved(*scans), *GRID, "--out", "out")
    first, second = (row for _, row in pd.read_parquet("out/indications.parquet")[:2].iterrows())
    assert code == 0 and "Results are in out" in printed
    assert np.allclose([first.z_mm, first.x_mm, first.y_mm], [4, 10, 22])
    assert first.p_value < 0.001 < 0.01 < second.p_value
    assert second.p_value == pytest.approx(1 - (1 - second.resel_p_value) ** (10 * 12 * 15))
    assert (first.views, first.clearest_in) == (3, "1.npy")
    names = {"indications.parquet", "channels.parquet", "fused.png", "fused.pdf"}
    assert {path.name for path in Path("out").iterdir()} == names


def test_a_ring_scan_is_placed_by_options_or_by_attributes(resels):
    voxels = noise(0, (20, 20, 360))
    voxels[7, 12, 90] = 200
    with h5py.File("scan.h5", "w") as file:
        file["v"] = voxels
        file["v"].attrs.update(origin_mm=[0, 50], steps_mm=np.eye(2))
    common = "--symmetry", "rings", "--resel-mm", 3, 3, 3
    table = resels(*saved(voxels), *GRID, "--inner-radius-mm", 50, *common)
    np.testing.assert_allclose(
        table.loc[0, ["z_mm", "r_mm", "angle_deg"]].tolist(), [7, 62, 90], atol=2
    )
    pd.testing.assert_frame_equal(table.iloc[:, :-1], resels("scan.h5", *common).iloc[:, :-1])


def test_a_population_forgives_an_echo_that_every_part_has(resels):
    parts = [noise(seed, (9, 9, 12)) + 5.0 for seed in range(12)]
    for voxels in parts:
        voxels[:3, :3, :3] *= 20
    parts[7][7, 4, 10] = 150
    first = resels(*saved(*parts), *GRID, "--symmetry", "parts").iloc[0]
    assert (first.clearest_in, first.z_mm, first.x_mm, first.y_mm) == ("7.npy", 7, 4, 10)


def test_a_baseline_removes_an_old_echo(resels):
    before, now = noise(0), noise(1)
    before[9, 9, 9] = now[9, 9, 9] = 250
    now[20, 5, 5] = 120
    scan, baseline = saved(now, before)
    assert resels(scan, *GRID, "--resel-mm", 1, 3, 3).loc[0, "z_mm"] == 9
    assert resels(scan, *GRID, "--resel-mm", 1, 3, 3, "--baseline", baseline).loc[0, "z_mm"] == 20


def test_all_eight_holes_of_the_real_volume_are_listed(resels, public):
    depths = [128, 182, 235, 287, 382, 421, 460, 497]
    x, y = [79, 59, 39, 19, 89, 69, 50, 28], [12, 12, 11, 11, 22, 20, 21, 20]
    scan = public("synaptus/PlaneScan3D_PlexiAluFBH.mat")
    found = resels(scan, "--rf", "--voxel-mm", 0.1092, 1, 1)[["x_mm", "y_mm", "z_mm"]].to_numpy()
    holes = np.column_stack([x, y, 0.1092 * np.array(depths)])
    assert np.linalg.norm(found[:, None] - holes, axis=2).min(axis=0).max() < 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["0.npy"], "0.npy: the size of its voxels is not known"),
        (["0.npy", "0.npy", *GRID], "0.npy: it is given twice"),
        (["0.npy", "1.npy", *GRID], "1.npy: its shape is (30, 36, 44)"),
        (["2.npy", *GRID], "2.npy: it has negative values"),
        (["3.npy", *GRID], "3.npy: it has infinite values"),
        (["4.npy", *GRID], "4.npy: too many voxels are NaN"),
        (["0.npy", "--voxel-mm", 1, 0, 1], "voxel_mm"),
        (["0.npy", *GRID, "--axes", 0, 0, 1], "--axes must be"),
        (["0.npy", *GRID, "--saft-standoff-mm", 5], "give --rf"),
        (["0.npy", *GRID, "--symmetry", "rings"], "--inner-radius-mm"),
        (["0.npy", *GRID, "--symmetry", "parts"], "needs 8"),
        (["0.npy", *GRID, "--baseline", "1.npy"], "1.npy: a baseline needs the shape"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_output(cli, arguments, message):
    good = noise(0)
    saved(good, good[..., 1:], good - 20.0, np.where(good > 30, np.inf, good), good * np.nan)
    code, printed = cli("resels", *arguments)
    assert code == 1 and message in printed and len(printed.splitlines()) == 1
    assert len(list(Path().iterdir())) == 5


def test_a_dead_or_copied_channel_is_warned_of(monkeypatch):
    monkeypatch.setattr(command, "save", lambda *_: None)
    files = saved(noise(0), noise(0), 0 * noise(0))
    warnings = " ".join(command.inspect_volumes(files, out="out", voxel_mm=(1, 1, 1)).warnings)
    assert "2.npy: all its resels are equal" in warnings
    assert "0.npy and 1.npy are correlated at 1.00" in warnings


def test_memory_follows_the_resels_and_not_the_voxels(monkeypatch):
    monkeypatch.setattr(volumes, "SLAB_VOXELS", 2**16)
    peaks = []
    for fineness in (1, 1, 10):  # the first run may compile
        (name,) = saved(np.tile(noise(0, (16, 64, 1024)), fineness))
        settings = Settings(voxel_mm=(1, 1, 1 / fineness), resel_mm=(8, 8, 8))
        tracemalloc.start()
        command.resels_of(open_channels([Path(name)], settings), settings)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1] < Path(name).stat().st_size


def test_an_echo_that_every_part_has_does_not_widen_the_resels(resels):
    parts = [noise(seed, (12, 24, 24)) + 60.0 * (np.arange(24) < 12)[:, None] for seed in range(8)]
    resels(*saved(*parts), *GRID, "--symmetry", "parts")
    sizes = pd.read_parquet("resels-results/channels.parquet").filter(like="resel_")
    np.testing.assert_allclose(sizes, 3)
