"""`ndtbench hits`, on tables with one flaw at a known place."""

import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ndtbench.hits import command
from ndtcore.hits.fusion import Settings, fuse
from ndtcore.hits.geometry import Affine
from ndtcore.hits.survey import Sensor, Survey

FILES = "a.csv", "b.csv", "c.csv"
U = "--uncertainty-mm", 0.2
AXES = ["x_mm", "y_mm"]
FLAW = np.array([12.0, 7.0])
MARKS = np.array([[0, 0], [30, 1], [29, 14], [2, 15], [15, 8.0]])


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    """The first five hits of each are on the flaw."""
    monkeypatch.chdir(tmp_path)
    rng, made = np.random.default_rng(0), {}
    for file in FILES:
        position = np.vstack([rng.normal(FLAW, 0.1, (5, 2)), rng.random((150, 2)) * (30, 15)])
        made[file] = pd.DataFrame(position, columns=AXES).assign(weight=rng.uniform(2, 4, 155))
        made[file].to_csv(file, index=False)
    return made


@pytest.fixture
def hits(cli, monkeypatch):
    """Returns the indications and all that was printed. It saves no figure, which is slow."""
    monkeypatch.setattr(command, "save", lambda *_: None)

    def run(*arguments):
        code, printed = cli("hits", *arguments)
        assert code == 0, printed
        return pd.read_parquet("hits-results/indications.parquet"), printed

    return run


def write_landmarks(**seen):
    rows = [(name, f"L{n}", *p) for name, points in seen.items() for n, p in enumerate(points)]
    pd.DataFrame(rows, columns=["sensor", "landmark", *AXES]).to_csv("marks.csv", index=False)


def test_the_flaw_alone_is_called_and_is_traced_to_its_lines(cli, tables):
    Path("c.csv").rename(name := r"$\c$.csv")
    code, printed = cli("hits", *FILES[:2], name, *U, "--out", "new/out")
    assert code == 0 and "warning" not in printed
    found, hits = (pd.read_parquet(f"new/out/{n}.parquet") for n in ("indications", "hits"))
    np.testing.assert_allclose(found[AXES].iloc[0], FLAW, atol=0.2)
    assert found["called"].tolist() == [True] + [False] * (len(found) - 1)
    assert (found["p_value"][0], found["sensors"][0]) == (1 / 41, r"a, b, $\c$")
    assert found["score"].is_monotonic_decreasing
    own = hits.query("indication == 1 and sensor == 'b'")
    assert {2, 3, 4, 5, 6} <= set(own["line"])
    np.testing.assert_allclose(own[AXES], tables["b.csv"].loc[own["line"] - 2, AXES], atol=1e-6)
    assert Path("new/out/indications.png").exists()


def test_the_products_score_is_the_product_of_the_traced_densities(hits):
    found, _ = hits(*FILES, *U, "--rule", "product", "--shifts", 0)
    terms = pd.read_parquet("hits-results/hits.parquet")
    densities = terms.pivot_table("density", "indication", "sensor", "sum")
    np.testing.assert_allclose(found["score"], densities.prod(axis=1), rtol=1e-6)
    assert found["p_value"].isna().all()


def test_a_table_as_a_spreadsheet_saves_it_gives_the_same_result(hits, tables):
    clean, _ = hits(*FILES, *U)
    renamed = tables["a.csv"].rename(columns={"x_mm": "X_MM", "weight": "SNR"})
    text = "Scan 7\r\n\r\n" + renamed.to_csv(sep=";", decimal=",", lineterminator="\r\n")
    Path("a.csv").write_bytes(text.encode("utf-8-sig"))
    pd.testing.assert_frame_equal(hits(*FILES, *U)[0], clean)


def test_landmarks_register_the_sensors_and_give_the_uncertainty(hits, tables):
    motion = Affine(np.array([[0.6, -0.8], [0.8, 0.6]]), np.array([200, -90]))
    tables["b.csv"][AXES] = motion(tables["b.csv"][AXES].to_numpy())
    tables["b.csv"].to_csv("b.csv", index=False)
    jitter = np.random.default_rng(1).normal(0, 0.16, (2, *MARKS.shape))
    write_landmarks(a=MARKS, B=motion(MARKS + jitter[0]), c=MARKS + jitter[1])
    found, _ = hits(*FILES, "--landmarks", "marks.csv")
    np.testing.assert_allclose(found[AXES].iloc[0], FLAW, atol=0.3)
    assert found["sensors"][0] == "a, b, c"
    sensors = pd.read_parquet("hits-results/sensors.parquet")
    assert sensors["uncertainty_mm"][0] == pytest.approx(np.hypot(*jitter.T).mean(), rel=0.25)
    _, printed = hits(*FILES, "--landmarks", "marks.csv", "--uncertainty-mm", 0.05, "--shifts", 0)
    assert "over twice the uncertainty" in printed


def test_landmarks_may_give_the_parts_coordinates_and_one_with_no_partner_is_named(hits):
    write_landmarks(part=MARKS[:4] + 100, a=MARKS, b=MARKS[:3], c=MARKS[:2])
    found, printed = hits(*FILES, *U, "--landmarks", "marks.csv", "--shifts", 0)
    np.testing.assert_allclose(found[AXES].iloc[0], FLAW + 100, atol=0.2)
    assert "part lacks the landmarks ['l4']" in printed


def test_a_set_up_joins_a_ring_and_excludes_a_region(hits, tables):
    tables["b.csv"].eval("x_mm = x_mm + 30").to_csv("b.csv", index=False)
    Path("ring.yaml").write_text("circumference_mm: 30\nsensors: {a: {pitch_mm: [0.1, 0.2]}}\n")
    found, _ = hits(*FILES, *U, "--setup", "ring.yaml")
    np.testing.assert_allclose(found[AXES].iloc[0], FLAW, atol=0.2)
    assert found["sensors"][0] == "a, b, c"
    Path("ring.yaml").write_text("circumference_mm: 30\nexcluded: [{x_mm: [11, 13], y_mm: [6, 8]}]")
    found, _ = hits(*FILES, *U, "--setup", "ring.yaml")
    assert (found[AXES] - FLAW).abs().max(axis=1).min() >= 1


def test_a_volume(hits, tables):
    rng = np.random.default_rng(1)
    for file, table in tables.items():
        table.assign(z_mm=np.append([1.0] * 5, rng.uniform(0, 2, 150))).to_csv(file, index=False)
    found, _ = hits(*FILES, *U, "--shifts", 0)
    np.testing.assert_allclose(found[[*AXES, "z_mm"]].iloc[0], [*FLAW, 1], atol=0.2)


def test_a_sensor_with_no_hits_is_valid(hits):
    Path("c.csv").write_text("x_mm,y_mm,weight\n")
    found, _ = hits(*FILES, *U)
    np.testing.assert_allclose(found[AXES].iloc[0], FLAW, atol=0.2)
    Path("b.csv").write_text("x_mm,y_mm\n")
    nothing, _ = hits(*FILES[1:], *U)
    assert nothing.empty and nothing.dtypes.equals(found.dtypes)
    assert hits(*FILES, *U, "--rule", "product")[0].empty


def test_files_of_one_name_are_told_apart_by_their_folders(hits):
    Path("other").mkdir()
    Path("b.csv").rename("other/a.csv")
    assert hits("a.csv", "other/a.csv", *U)[0]["sensors"][0] == "a.csv, other/a.csv"


def test_what_may_mislead_gets_a_warning(hits, tables):
    part = tables["a.csv"].query("x_mm < 18").rename(columns={"weight": "amplitude"})
    part.to_csv("a.csv", index=False)
    _, printed = hits(*FILES, *U, "--shifts", 4)
    for warning in ("a.csv: no column is named weight", "a has no hit in 4", "raise --shifts"):
        assert warning in printed


@pytest.mark.parametrize(
    ("file", "text", "options", "message"),
    [
        ("b.csv", "x_mm,weight\n1,2\n", U, "b.csv: no column is named 'y_mm'"),
        ("b.csv", "x_mm,y_mm\n1,2\nNaN,3\n", U, "b.csv: line 3, column x_mm: 'NaN' is not a num"),
        ("b.csv", "x_mm,y_mm,weight\n1,2,-3\n", U, "b.csv: line 2, column weight: '-3' is negat"),
        ("b.csv", "x_mm,y_mm\n100,2\n110,9\n", U, "b does not overlap any other sensor"),
        ("b.csv", "x_mm,y_mm,z_mm\n1,2,3\n", U, "no column is named 'z_mm', though b.csv has"),
        ("b.csv", "x_mm,y_mm\n1,2\n1e9,3\n", U, "over the limit"),
        ("b.csv", "", U, "b.csv: the table is empty"),
        ("-", "", (), "give --uncertainty-mm"),
        ("-", "", ("--uncertainty-mm", "nan"), "the uncertainty must be above 0"),
        ("-", "", (*U, "./a.csv"), "a.csv: it is given twice"),
        ("-", "", (*U, "d.csv"), "d.csv: no such file"),
        ("-", "", (*U, "--rule", "mean"), "no rule is named mean"),
        ("-", "", (*U, "--level", 5), "the level must be between 0 and 1"),
        ("-", "", (*U, "--most", 0), "ask for 1 to 10000 indications"),
        ("s", "sensors: {d: {}}", (*U, "--setup", "s"), "s: no sensor is named 'd'"),
        ("s", "circumference: 30", (*U, "--setup", "s"), "did you mean circumference_mm"),
        ("s", "sensors: {a: {pitch_mm: [1]}}", (*U, "--setup", "s"), "pitch_mm needs as many"),
        ("s", "excluded: [{x_mm: [2, 1], y_mm: [0, 1]}]", (*U, "--setup", "s"), "lower to a"),
        (
            "s",
            "sensors: {a: {area: {x_mm: [0, 5], y_mm: [0, 5]}}}",
            (*U, "--setup", "s"),
            "a.csv: line 2: the hit is outside the area",
        ),
    ],
)
def test_bad_input_gets_one_clear_error_and_no_output(cli, file, text, options, message):
    Path(file).write_text(text)
    code, printed = cli("hits", *FILES, *options)
    assert code == 1 and message in printed and "\n" not in printed
    assert not [*Path().glob("hits-results"), *Path().glob(".partial*")]


def test_a_single_sensor_is_refused(cli):
    assert cli("hits", "a.csv", *U) == (1, "error: fusion needs 2 to 16 sensors, not 1")


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        ({"a": MARKS, "b": MARKS}, "marks.csv: c shares no landmark with a"),
        ({"a": MARKS, "b": MARKS[:1], "c": MARKS}, "marks.csv: b: rigid registration needs 2"),
        ({"a": MARKS, "b": MARKS, "c": MARKS}, "marks.csv: the landmarks fit exactly"),
        ({"a": MARKS, "A": MARKS}, "'L0' must name one point of A"),
        ({"a": MARKS, "e": MARKS}, "marks.csv: no sensor is named 'e'"),
    ],
)
def test_bad_landmarks(cli, seen, message):
    write_landmarks(**seen)
    code, printed = cli("hits", *FILES, "--landmarks", "marks.csv")
    assert code == 1 and message in printed


def test_a_million_hits_for_each_sensor_fuse_in_well_under_2_gb():
    rng, size, pitch = np.random.default_rng(0), (0.675, 0.073), np.array([0.0289e-3, 0.1258e-3])
    tracemalloc.start()
    try:
        sensors = [
            Sensor(name, rng.random((10**6, 2)) * size, np.ones(10**6), pitch, Affine.identity(2))
            for name in "abc"
        ]
        found = fuse(Survey(sensors, 0.2e-3, size[0]), Settings(samples=4)).indications(1e-3, 9)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(found.score) == 9 and peak < 1e9
