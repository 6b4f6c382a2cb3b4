#!/usr/bin/env bash
# Train on 80 simulated defects of known depth, then size three others.
set -euo pipefail

python simulate.py
ndtbench mfl train calibration.csv --model model.npz --out training
ndtbench mfl estimate scan.csv --model model.npz --out estimate
