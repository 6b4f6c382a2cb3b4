"""The workflow as a user meets it: from a folder of their own, on the tutorial's files."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from ndtbench.parquet import read_provenance

pytestmark = pytest.mark.xdist_group("workflow")
TUTORIAL = Path(__file__).parents[2] / "examples/tutorial"
AWKWARD = "a_b & <c>"
OPTIONS = [
    "--configfile",
    "more.yaml",
    "extra.yaml",
    "--config",
    "scale=smoke",
    "only=taps,bristol",
]
EXTRA = f"""
studies:
  taps:
    methods:
      "{AWKWARD}": other.py:detect
      '[$\\x$ 100% "µ" {{|}}': other.py:detect
"""
OTHER = "def detect(train, test, rng):\n    return [{} for part in test]\n"


@pytest.fixture(scope="module")
def finished(tmp_path_factory, workflow):
    folder = shutil.copytree(TUTORIAL, tmp_path_factory.mktemp("user") / "mes résultats")
    (folder / "extra.yaml").write_text(EXTRA)
    (folder / "other.py").write_text(OTHER.format("-part['pitch_hz'] + 9 * rng.normal()"))
    code, printed = workflow(folder, "--cores", "8", *OPTIONS, NDTBENCH_DATA=str(folder))
    assert code == 0, printed
    return folder, printed


@pytest.fixture
def copied(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "copy")


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"needs {names[0]}")


def test_the_tables_have_their_columns_and_provenance(finished):
    results = finished[0] / "results"
    summary, differences = (
        pd.read_parquet(results / f"{n}.parquet") for n in ("summary", "differences")
    )
    assert list(summary) == [
        "study",
        "condition",
        "method",
        "metric",
        "estimate",
        "low",
        "high",
        "n",
    ]
    assert list(differences) == [*summary, "versus"]
    auc = summary.query("metric == 'auc'").set_index("method")["estimate"]
    paired = differences.query("metric == 'auc' and method == 'pitch' and versus == 'guess'")
    assert paired["estimate"].item() == pytest.approx(auc["pitch"] - auc["guess"])
    taps = pd.read_csv(TUTORIAL / "taps.csv").query("role == 'test'")
    assert auc["pitch"] == pytest.approx(roc_auc_score(taps["cracked"], -taps["pitch_hz"]))
    stamp = read_provenance(results / "summary.parquet")
    assert (stamp["schema_version"], stamp["seed"], stamp["scale"]) == (1, 0, "smoke")
    assert stamp["commit"] and "numpy" in stamp["versions"]


def test_a_study_without_its_data_is_named_in_the_terminal_and_the_report(finished):
    folder, printed = finished
    for text in (printed, (folder / "results/index.html").read_text()):
        assert re.search("bristol.* did not run.*NDTBENCH_DATA", text)


def test_results_do_not_depend_on_cores_or_other_studies_but_on_the_seed(
    finished, copied, workflow
):
    def summary(folder):
        return pd.read_parquet(folder / "results/taps/summary.parquet")

    target = "results/taps/summary.parquet"
    assert (
        workflow(copied, target, "--cores", "1", "--forceall", *OPTIONS[:-1], "only=taps")[0] == 0
    )
    pd.testing.assert_frame_equal(summary(copied), summary(finished[0]), check_exact=True)
    assert workflow(copied, target, *OPTIONS[:-1], "only=taps", "seed=1")[0] == 0
    assert not summary(copied).equals(summary(finished[0]))


def test_an_edit_reruns_only_its_own_job_and_a_failure_loses_nothing(copied, workflow):
    kept = {path: path.read_bytes() for path in (copied / "results").glob("*.*")}
    (copied / "other.py").write_text(OTHER.format("float('nan')"))
    code, printed = workflow(copied, *OPTIONS, NDTBENCH_DATA=str(copied))
    assert code != 0
    assert f"study taps, condition default, method {AWKWARD}: broke the contract" in printed[-900:]
    assert re.search(r"detect_flaws +1\n", printed) and "simulate_specimens" not in printed
    assert all(path.read_bytes() == content for path, content in kept.items())


def test_a_misspelt_option_stops_the_run(tmp_path, workflow):
    code, printed = workflow(tmp_path, "--config", "scael=smoke")
    assert code != 0 and "did you mean scale" in printed and not (tmp_path / "results").exists()


def test_the_latex_compiles(finished, tmp_path):
    shutil.copy(finished[0] / "results/taps/latex/leaderboard_default.tex", tmp_path / "table.tex")
    body = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    (tmp_path / "paper.tex").write_text(body)
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-1500:]
    assert r"a\_b \& " in (tmp_path / "table.tex").read_text()


def test_the_report_renders_in_a_browser_with_names_as_text(finished, tmp_path):
    page = finished[0] / "results/index.html"
    loaded = "[...document.images].map(i => i.naturalWidth > 0)"
    probe = f"<script>onload = () => document.title = 'loaded ' + {loaded}</script>"
    page.with_name("probed.html").write_text(page.read_text() + probe)
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    )
    flags += "--disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    browser = program("chromium", "google-chrome")
    command = [
        browser,
        *flags.split(),
        f"--user-data-dir={tmp_path}",
        page.with_name("probed.html").as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert "<title>loaded true,true</title>" in dom
    assert "<td>a_b &amp; &lt;c&gt;</td>" in dom and "<c>" not in dom
    assert dom.index('id="claims"') < dom.index('id="study-taps"')


def test_the_tutorial_shows_its_files_and_they_are_short():
    page = (TUTORIAL.parents[1] / "docs/compare-your-method.md").read_text()
    for name in ("mine.py", "mine.yaml", "test_mine.py", "more.yaml", "taps.py"):
        assert (TUTORIAL / name).read_text() in page
    assert len((TUTORIAL / "mine.py").read_text().splitlines()) <= 15
    assert len((TUTORIAL / "mine.yaml").read_text().splitlines()) <= 5
