#!/usr/bin/env bash
# POD against crack length, from the signals and then from hits and misses alone.
set -euo pipefail

python simulate.py
ndtbench pod trials.csv --size length_mm --response signal --threshold 30 --log-response --out signal
ndtbench pod trials.csv --size length_mm --hit found --out hits
