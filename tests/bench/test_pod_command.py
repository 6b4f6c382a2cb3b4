import pandas as pd
import pytest

CENSORED = ["--size", "size", "--threshold", 200, "--floor", 50]
REPEATS = [word for test in "ABCD" for word in ("--response", f"Test {test}")]


@pytest.mark.parametrize(
    ("file", "options", "printed"),
    [
        (
            "example1_ahat",
            [*CENSORED, "--ceiling", 1375, "--response", "Test B"],
            [8.8, 12.69, 13.68],
        ),
        ("example2_ahat_repeated", [*CENSORED, "--ceiling", 1300, *REPEATS], [9.112, 12.69, 13.6]),
        (
            "example3_hit_miss",
            ["--size", "length.inch", "--hit", "hit.miss", "--linear-size"],
            [0.1156, 0.1709, 0.1974],
        ),
    ],
)
def test_the_handbooks_examples_to_every_printed_digit(
    cli, public, tmp_path, file, options, printed
):
    code, _ = cli("pod", public(f"pod/{file}.csv"), *options, "--handbook", "--out", tmp_path)
    row = pd.read_parquet(tmp_path / "pod.parquet").iloc[0]
    assert (code, row["status"]) == (0, "ok")
    assert [float(f"{row[key]:.4g}") for key in ("a50", "a90", "a90_95")] == printed
    assert (tmp_path / "pod.pdf").exists()


def test_separated_data_give_a_status_and_no_number(cli, tmp_path):
    (tmp_path / "t.csv").write_text("a $\\x$,hit\n1,0\n2,0\n3,1\n4,1\n")
    code, _ = cli("pod", tmp_path / "t.csv", "--size", "a $\\x$", "--hit", "hit", "--out", tmp_path)
    row = pd.read_parquet(tmp_path / "pod.parquet").iloc[0]
    assert code == 0 and "separated" in row["status"] and row[["a50", "a90", "a90_95"]].isna().all()


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("1,0\n0,1\n", ["--hit", "y"], "line 3, column a: '0' is not above 0"),
        ("1,0\n2,2\n", ["--hit", "y"], "line 3, column y"),
        ("1,0\n2,1\n", ["--hit", "y"], "four or more flaws"),
        ("1,0\n2,1\n", ["--response", "y"], "--threshold"),
    ],
)
def test_bad_input_gets_one_error_and_no_output(cli, tmp_path, rows, options, cause):
    (tmp_path / "t.csv").write_text("a,y\n" + rows)
    code, printed = cli(
        "pod", tmp_path / "t.csv", "--size", "a", *options, "--out", tmp_path / "out"
    )
    assert code == 1 and cause in printed and not (tmp_path / "out").exists()
