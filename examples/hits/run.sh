#!/usr/bin/env bash
# Fuse three inspections of a small simulated ring, each in its own coordinates.
set -euo pipefail
python make_tables.py
ndtbench hits ET.csv MFL.csv TT.csv --landmarks landmarks.csv --setup ring.yaml --out results
