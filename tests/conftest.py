import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

COMMON = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}
settings.register_profile("quick", max_examples=20, derandomize=True, **COMMON)
settings.register_profile("nightly", max_examples=400, derandomize=False, **COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

if os.environ.get("NDTBENCH_DATA"):  # tests change folder
    os.environ["NDTBENCH_DATA"] = str(Path(os.environ["NDTBENCH_DATA"]).resolve())


@pytest.fixture(scope="session")
def public():
    """Find a file or folder of the public data, or skip."""

    def find(name):
        folder = os.environ.get("NDTBENCH_DATA")
        if not folder or not (Path(folder) / name).exists():
            pytest.skip(f"needs {name} in the folder that NDTBENCH_DATA names")
        return Path(folder) / name

    return find


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command line in this process. Returns its exit code and all that it printed."""
    from ndtbench.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ndtbench", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed, code = "".join(capsys.readouterr()), stop.value.code
        return (1, printed + code) if isinstance(code, str) else (code or 0, printed)

    return run


@pytest.fixture(scope="session")
def workflow():
    """Run `ndtbench run` in a folder. Returns its exit code and all that it printed."""

    def run(folder, *options, **environment):
        command = [sys.executable, "-c", "from ndtbench.cli import main; main()", "run", *options]
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        return done.returncode, done.stdout

    return run


def pytest_sessionfinish(session):
    """CI sets NDTBENCH_NO_SKIPS where it has everything that the tests need."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("NDTBENCH_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
