#!/usr/bin/env bash
# Map which views can see two defects, then find one of them in a simulated record.
set -euo pipefail

python simulate.py
ndtbench sensitivity setup.yaml --pristine pristine.mfmc --out maps
ndtbench multiview part.mfmc --setup setup.yaml --pristine pristine.mfmc --out results
