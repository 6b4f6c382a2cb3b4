"""The steps of the workflow. Each runs as `python -m ndtbench.jobs STEP JSON`."""
