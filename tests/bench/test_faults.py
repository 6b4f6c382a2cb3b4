"""Runs that are killed, doubled or starved of disk. NDTBENCH_KILLS sets how often to kill."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ndtbench.parquet import read_provenance

pytestmark = pytest.mark.xdist_group("faults")
TUTORIAL = Path(__file__).parents[2] / "examples/tutorial"
OPTIONS = ["--configfile", "more.yaml", "--config", "scale=smoke", "only=taps"]
KILLS = int(os.environ.get("NDTBENCH_KILLS", "2"))


def start(folder, *options, **popen):
    command = [sys.executable, "-c", "from ndtbench.cli import main; main()", "run", *options]
    return subprocess.Popen(
        [*command, *OPTIONS],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        **popen,
    )


def until_jobs_start(run):
    assert any(line.startswith("Execute ") for line in run.stdout)


def assert_same_results(folder, unbroken):
    files = [sorted(p.relative_to(f) for p in f.glob("results/**/*")) for f in (folder, unbroken)]
    assert files[0] == files[1]
    for name in files[0]:
        if name.suffix == ".parquet":
            tables = (pd.read_parquet(f / name) for f in (folder, unbroken))
            pd.testing.assert_frame_equal(*tables, check_exact=True)
        elif name.suffix in {".png", ".tex", ".bin"}:
            assert (folder / name).read_bytes() == (unbroken / name).read_bytes()


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, workflow):
    """Its folder, how long its jobs took, and what a second run there was told meanwhile."""
    folder = shutil.copytree(TUTORIAL, tmp_path_factory.mktemp("faults") / "unbroken")
    with start(folder) as run:
        until_jobs_start(run)
        os.killpg(run.pid, signal.SIGSTOP)
        second = workflow(folder, *OPTIONS)
        began = time.monotonic()
        os.killpg(run.pid, signal.SIGCONT)
        printed = run.stdout.read()
    assert run.returncode == 0, printed
    return folder, time.monotonic() - began, second


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(TUTORIAL, tmp_path / "déjà vu")


def test_a_second_run_in_a_folder_is_refused_and_the_first_finishes(unbroken):
    code, printed = unbroken[2]
    assert code != 0 and "another run is using" in printed


@pytest.mark.parametrize("share", np.random.default_rng(0).uniform(0, 0.9, KILLS).round(3))
def test_a_killed_run_resumes_to_the_same_results(unbroken, folder, workflow, share):
    with start(folder) as run:
        until_jobs_start(run)
        time.sleep(share * unbroken[1])
        os.killpg(run.pid, signal.SIGKILL)
    code, printed = workflow(folder, *OPTIONS)
    assert code == 0, printed
    assert_same_results(folder, unbroken[0])


def test_a_disk_that_takes_no_more_is_named_and_the_run_resumes(unbroken, folder, workflow):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    with start(folder, preexec_fn=limit) as run:
        printed = run.stdout.read()
    assert run.returncode != 0
    assert "too large" in [line for line in printed.splitlines() if "error: " in line][-1]
    assert workflow(folder, *OPTIONS)[0] == 0
    assert_same_results(folder, unbroken[0])


def test_a_folder_that_cannot_be_written_is_named(folder, workflow):
    (folder / ".snakemake/ndtbench.lock").mkdir(parents=True)  # permissions do not stop root
    code, printed = workflow(folder, *OPTIONS)
    assert code != 0 and f"{folder}: cannot be written" in printed
    assert not (folder / "results").exists()


def test_another_seed_is_heeded_after_snakemakes_records_are_lost(unbroken, tmp_path, workflow):
    folder = shutil.copytree(unbroken[0], tmp_path / "copy", ignore=lambda *_: [".snakemake"])
    code, printed = workflow(folder, *OPTIONS, "seed=1")
    assert code == 0, printed
    assert {read_provenance(path)["seed"] for path in folder.rglob("*.parquet")} == {1}


def test_damaged_compiled_code_is_named_and_cleared(tmp_path):
    (tmp_path / "t.csv").write_text(
        "a,hit\n" + "".join(f"{n},{n % 3 + n // 6 > 1:d}\n" for n in range(1, 20))
    )
    command = [sys.executable, "-c", "from ndtbench.cli import main; main()", "pod", "t.csv"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def pod():
        options = ["--size", "a", "--hit", "hit", "--handbook"]
        return subprocess.run(
            [*command, *options], cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    whole = pod()
    for file in (tmp_path / "cache").rglob("*.nbi"):
        file.write_bytes(file.read_bytes()[:40])
    (message,) = pod().stderr.splitlines()
    assert "compiled code there was damaged" in message
    assert whole.returncode == 0 and pod().stdout == whole.stdout
