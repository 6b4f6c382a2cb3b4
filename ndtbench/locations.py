"""Where the workflow's own files are: in the package once installed, else at the checkout's top."""

from pathlib import Path

PACKAGES = ("ndtbench", "ndtcore", "ndtsim")
PACKAGE = Path(__file__).parent
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parent
RULES = WORKFLOW / "rules"
LOCK = WORKFLOW / "requirements.lock"
REFERENCE = WORKFLOW / "results/reference"
