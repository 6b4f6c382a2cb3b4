#!/usr/bin/env bash
# Thirty scans of a small disc with one inclusion, fused into a ranked list.
set -euo pipefail
python make_scans.py
ndtbench resels scan_*.h5 --symmetry rings --registration-mm 3 --out results
python - <<'PY'
import pandas as pd

first = pd.read_parquet("results/indications.parquet").iloc[0]
assert abs(first.z_mm - 15) < 8 and abs(first.r_mm - 75) < 8 and abs(first.angle_deg - 40) < 6
PY
