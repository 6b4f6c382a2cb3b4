# So that the same command resumes a run that was killed.
rerun-incomplete: true
# Jobs are started from threads, each in its own process: see ndtbench/jobs/launch.py.
force-use-threads: true
