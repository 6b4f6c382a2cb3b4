import shlex
import sys
import time
from pathlib import Path

from snakemake.exceptions import WorkflowError

from ndtbench.jobs.launch import THREAD_LIMITS, launch
from ndtbench.plan import make_plan
from ndtbench.run_lock import claim_folder, first_run_mark
from ndtcore.errors import InputError

# The files are read again because Snakemake's YAML takes 5e6 for text and hides repeated keys.
try:
    if workflow.is_main_process and not workflow.output_settings.dryrun:
        claim_folder()
    plan = make_plan(workflow.config_settings.configfiles, workflow.config_settings.config)
except InputError as error:
    raise WorkflowError(str(error)) from None

STARTED = time.time()
FIRST_RUN = first_run_mark()
MEMORY_MB = 4000 if plan.config.scale == "paper" else 2000
PYTHON = shlex.quote(sys.executable)


def run_job(params, log, threads):
    if failure := launch(params.step, params.spec, log[0], threads):
        raise WorkflowError(failure)


def inputs_of(job):
    return lambda wildcards: [*job(**wildcards).inputs, FIRST_RUN]


def spec_of(job):
    return lambda wildcards: job(**wildcards).spec


def announce_skipped():
    for notice in plan.notices:
        logger.warning(notice)


wildcard_constraints:
    study="[^/]+",
    condition="[^/]+",
    batch="[^/]+",
    table="[^/]+",


if workflow.is_main_process:
    announce_skipped()


onsuccess:
    announce_skipped()


onerror:
    for path in sorted(Path("results/logs").rglob("*.log")):
        last = path.read_text(errors="replace").splitlines()[-1:]
        if path.stat().st_mtime >= STARTED and last and last[0].startswith("error: "):
            logger.error(last[0])
