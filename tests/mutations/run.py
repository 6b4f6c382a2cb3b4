"""Plant each error of this folder's YAML files in a copy of the tree, and see that its test fails.

usage: ./run python tests/mutations/run.py [NAME.yaml ...]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ndtcore.io.documents import read_yaml

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TESTS_FAILED = 1  # any other status of pytest is not a catch


def is_caught(mutation, tree):
    path, original = tree / mutation["file"], (ROOT / mutation["file"]).read_text()
    path.write_text(original.replace(mutation["old"], mutation["new"]))
    command = [sys.executable, "-m", "pytest", "-x", "-q", mutation["test"]]
    environment = os.environ | {"PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(command, cwd=tree, env=environment, capture_output=True, check=False)
    path.write_text(original)
    return done.returncode == TESTS_FAILED


def main(names):
    files = [HERE / name for name in names] or sorted(HERE.glob("*.yaml"))
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        skipped = shutil.ignore_patterns(".*", "results")
        tree = shutil.copytree(ROOT, Path(scratch) / "tree", ignore=skipped)
        for mutation in (entry for file in files for entry in read_yaml(file)):
            caught = is_caught(mutation, tree)
            missed += not caught
            print("caught" if caught else "MISSED", mutation["file"], mutation["new"], flush=True)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
