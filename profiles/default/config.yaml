# So that the same command resumes a run that was killed.
rerun-incomplete: true
