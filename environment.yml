# Snakemake is not on conda-forge, so pip installs the same pins that ./run uses.
name: ndtbench
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.lock
      - --editable .
