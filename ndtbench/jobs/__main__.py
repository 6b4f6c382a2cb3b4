"""A step in an interpreter of its own, with every core: `python -m ndtbench.jobs STEP SPEC`."""

import sys

from ndtbench.jobs.steps import run_step

sys.exit(run_step(*sys.argv[1:]))
